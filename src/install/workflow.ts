import { join } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { quoted } from '../base/phrases.js';
import { statOf } from '../files/disk.js';
import { type Transaction, textOf } from './transaction.js';

const WORKFLOW = '.github/workflows/continuation-guard.yml';

/** The README's workflow. `action` is `OWNER/REPO@REF`. */
export function workflowText(action: string): string {
  if (!/^[\w.-]+\/[\w./-]+@[\w./-]+$/.test(action)) {
    throw new GuardError(`--workflow must be OWNER/REPO@REF, not ${quoted(action)}.`);
  }
  return `name: continuation-guard
on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  pull_request_review:
    types: [submitted, dismissed]
permissions:
  contents: read
  pull-requests: read
jobs:
  sidecars:
    runs-on: ubuntu-latest
    steps:
      - uses: ${action}
`;
}

/** A workflow that exists is kept. */
export function addWorkflow(files: Transaction, top: string, text: string): void {
  const path = join(top, WORKFLOW);
  const existing = [path, path.replace(/yml$/, 'yaml')].find((name) => statOf(name));
  if (!existing && files.write(path, text)) files.note('Created', path);
  else if (existing && textOf(existing) !== text) files.note('Kept the workflow that already exists:', existing);
}

/** The docs write `OWNER` for the account, and a user may have pasted that as it is. */
export function placeholderAdvice(top: string): string[] {
  if (!textOf(join(top, WORKFLOW)).includes('uses: OWNER/')) return [];
  return [`Replace OWNER in ${WORKFLOW} with the account that hosts continuation-guard.`];
}
