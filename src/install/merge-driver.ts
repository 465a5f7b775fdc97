import { join } from 'node:path';
import { realPath } from '../files/folders.js';
import { writeSetting } from '../git/clone-settings.js';
import type { Repository } from '../git/repository.js';
import { findInPackage } from './shell.js';
import type { Transaction } from './transaction.js';

// Git merges as text while it has the attribute without the driver, and ignores the driver without the attribute. So
// either may come first. The setting goes last because a transaction cannot undo it.

const KEY = 'merge.continuation-guard.driver';
const ATTRIBUTE = '**/.wep/tasks/*/continuation.json merge=continuation-guard';

/**
 * A driver that fails leaves our side without conflict markers, which `git add` would accept. So unless the script
 * reports a merge (0) or a conflict (10), the command merges as text.
 */
const COMMAND = [
  ...findInPackage('hooks/merge-driver'),
  '[ -f "$guard" ] && sh "$guard" %O %A %B %P',
  'case $? in 0) ;; 10) exit 1 ;; *) git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1 ;; esac',
].join('; ');

/** A transaction cannot undo this, so no change to a file may follow it. */
export async function addMergeDriver(files: Transaction, repo: Repository): Promise<void> {
  const path = attributesPath(repo);
  const changes = [files.addBlock(path, [ATTRIBUTE]), await writeSetting(repo, KEY, COMMAND)];
  if (changes.includes(true)) files.note('Registered the merge driver in the Git configuration and', path);
}

/** A transaction cannot undo this, so no change to a file may follow it. */
export async function removeMergeDriver(files: Transaction, repo: Repository): Promise<void> {
  const path = attributesPath(repo);
  const changes = [files.removeBlock(path), await writeSetting(repo, KEY, undefined)];
  if (changes.includes(true)) files.note('Removed the merge driver from the Git configuration and', path);
}

function attributesPath(repo: Repository): string {
  return realPath(join(repo.location.commonFolder, 'info/attributes'));
}
