import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, renameSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { POSIX } from '../support/process.ts';
import { json, sha256, sidecarPath } from '../support/records.ts';
import { Folder, Repo } from '../support/repo.ts';

// The fixture holds a small repository, and the records that the bundle of commit d608f65 wrote in it.
// Users have such records on their disks, so the fixture is never written again.
const STORED = JSON.parse(readFileSync(new URL('../fixtures/stored-by-d608f65.json', import.meta.url), 'utf8'));
const SIDECAR = sidecarPath('TASK-001-login');

/** Rebuilds that repository. The fixed date gives its commit the same ID. */
function restoreRepository() {
  const repo = Repo.create().stage(STORED.committed);
  const env = { GIT_AUTHOR_DATE: STORED.commitDate, GIT_COMMITTER_DATE: STORED.commitDate };
  repo.tryGit('commit', '--message=init', { env });
  return repo.write(STORED.uncommitted);
}

describe.runIf(POSIX)('what d608f65 stored still opens:', () => {
  test('a configuration, with its exclusions and its levels', () => {
    const repo = restoreRepository();
    repo.write({ [SIDECAR]: repo.read(SIDECAR).replace('"limit": 3', '$&, $&') });
    expect(repo.check()).toMatchObject({
      sidecars: [{ path: SIDECAR, status: 'valid' }],
      findings: [{ code: 'duplicate-key', severity: 'error' }],
    });
  });

  test('a checkpoint, which is valid until a file changes', () => {
    const repo = restoreRepository().write({ '.embraion/state/checkpoints/cp.json': STORED.checkpoint });
    const resume = () => repo.guard('checkpoint', 'resume', 'cp').json;
    expect(resume()).toMatchObject({ status: 'valid', 'task-id': 'login', 'decision-id': 'd1' });
    repo.write({ 'draft.txt': 'edited' });
    expect(resume()).toMatchObject({ status: 'stale', 'changed-anchors': ['draft.txt'] });
  });

  test('a handoff, whole', () => {
    const repo = restoreRepository().write({ '.claude-tdd-pro/agent-continuations/s2.json': STORED.handoff });
    const read = repo.guard('handoff', '--read', '--session-id', 's2', '--now', '2026-01-01T01:00:00Z');
    expect(read).toMatchObject({ code: 0, stdout: STORED.handoff });
  });

  describe('a snapshot', () => {
    const RECORD = JSON.parse(STORED.snapshot.record);
    const idOf = (text) => `SNAPSHOT:${sha256(text).slice(7, 27)}`;

    /**
     * No program can set a change time, so a restored copy has new ones, and the fields that are made from them must
     * be worked out again. The first test shows that this function does that exactly as d608f65 did.
     */
    function recordFor(copy, changeTimeOf) {
      const describeEntry = (path) => {
        if (RECORD.missing.includes(path)) return `${path}\0missing\0\0`;
        return `${path}\0${fingerprintOf(copy.at(path))}\0${sha256(`stat\0${changeTimeOf(path)}`)}\0`;
      };
      const paths = [...readdirSync(copy.path, { recursive: true }), ...RECORD.missing].sort();
      const digestOver = (some) => sha256(some.map(describeEntry).join(''));
      const digests = {
        ...RECORD.digests,
        workspaceDigest: digestOver(paths),
        reviewWorkspaceDigest: digestOver(paths.filter((path) => path !== RECORD.metadataPath)),
      };
      return { ...RECORD, digests, rootStamp: String(changeTimeOf('')) };
    }

    function fingerprintOf(path) {
      const stats = lstatSync(path);
      if (stats.isDirectory()) return 'dir';
      return sha256(stats.isFile() ? `file\0${readFileSync(path)}` : `symlink\0${readlinkSync(path)}`);
    }

    function restoreSnapshot() {
      const repo = restoreRepository();
      const draft = new Folder(repo.at('.git/continuation-guard/snapshots/draft'));
      const files = Object.entries({ ...STORED.committed, ...STORED.uncommitted });
      const copied = files.filter(([path]) => path in STORED.snapshot.changeTimes);
      const copy = new Folder(draft.at('files')).write(Object.fromEntries(copied));

      const blocked = lstatSync(repo.at('key.pem'));
      const text = json({
        ...recordFor(copy, (path) => lstatSync(copy.at(path)).ctimeMs),
        stamps: { 'key.pem': `${blocked.size} ${blocked.ctimeMs}` },
      });
      const id = idOf(text);
      const folder = draft.at('..', id.slice('SNAPSHOT:'.length));
      renameSync(draft.write({ 'snapshot.json': text }).path, folder);
      return { repo, id, copy: new Folder(`${folder}/files`) };
    }

    test('is restored byte for byte, given the change times that it had', () => {
      const text = json(recordFor(restoreSnapshot().copy, (path) => STORED.snapshot.changeTimes[path]));
      expect([text, idOf(text)]).toEqual([STORED.snapshot.record, STORED.snapshot.id]);
      expect(RECORD.stamps).toEqual({ 'key.pem': expect.stringMatching(/^4 [\d.]+$/) });
    });

    test('is compared, browsed and pruned', () => {
      const { repo, id, copy } = restoreSnapshot();
      const current = () => repo.guard('current', id, '--json').json;
      expect(current()).toMatchObject({ status: 'CURRENT', changeKind: 'NO_CHANGE' });

      copy.write({ 'src/.DS_Store': 'view' });
      repo.write({ [SIDECAR]: `${repo.read(SIDECAR)}\n`, 'run.sh': 'true\n' });
      expect(current()).toMatchObject({ executionMetadata: 'ADVANCED', filesToReview: ['run.sh'] });

      expect(repo.guard('snapshot', 'prune', '--keep', '0').stdout).toContain(id);
      expect(existsSync(copy.path)).toBe(false);
    });
  });
});
