// The shell code that goes into users' hooks and configuration. It outlives this package: it gets committed, copied
// and renamed, and it runs in clones that lack the tool. So it needs no file beside it and holds no path of this machine.

export const HOOKS = ['pre-commit', 'pre-merge-commit', 'pre-push'] as const;
export type Hook = (typeof HOOKS)[number];

export const DEPENDENCY = 'node_modules/continuation-guard';
/** The folder in the Git directory that holds everything of ours. */
const HOME = 'continuation-guard';
export const COPY = `${HOME}/package`;
/** The hooks that a new worktree gets until husky is set up there. */
export const WORKTREE_HOOKS = `${HOME}/worktree-hooks`;
export const GIT_DIRECTORY = '"$(git rev-parse --git-common-dir)"';

/** This variable lets a hook that starts itself again pass our block. It names the folder, so no other repository's does. */
const ACTIVE = 'CONTINUATION_GUARD_ACTIVE';
const SIDECARS = "':/*.wep/*continuation.json'";
const NOT_INSTALLED =
  'continuation-guard: A record cannot be checked, because the tool is not installed in this clone. Install the dependencies, or run continuation-guard install.';
const LFS_IS_GONE =
  'continuation-guard: This clone uses Git LFS, but git-lfs is not on the PATH. Install it. If you no longer use it, move .git/lfs away and unset lfs.storage.';

/** Git LFS uploads from its own pre-push hook, which it installs only where there is none. This stands in for it. */
export function lfsStandIn(hook: string): string {
  const isInUse = `(ls ${GIT_DIRECTORY}/lfs/objects/* || git config lfs.storage) >/dev/null 2>&1`;
  const explain = `git lfs version >/dev/null 2>&1 || echo "${LFS_IS_GONE}" >&2`;
  // The user's lines may read stdin too, so LFS gets the refs that our block has kept.
  const input = hook === 'pre-push' ? `printf '%s\\n' "\${guard_refs-$(cat)}" | ` : '';
  return `if ${isInUse}; then ${input}git lfs ${hook} "$@" || { ${explain}; exit 1; }; fi`;
}

export function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * Commands that set `$guard` to the path of one of the package's files: in the first of `places` that has it, and
 * otherwise in the Git directory's copy. The caller tests whether that exists. They must run at the top of the worktree.
 */
export function findInPackage(file: string, places: readonly string[] = [DEPENDENCY]): string[] {
  return [...places, `${GIT_DIRECTORY}/${COPY}`].map(
    (place, index) => `${index > 0 ? '[ -f "$guard" ] || ' : ''}guard=${place}/${file}`,
  );
}

/** Commands that run a hook's check. Without the tool, they refuse only a commit or a push that holds a sidecar. */
export function runCheck(hook: Hook, places?: readonly string[]): string[] {
  const hasSidecar =
    hook === 'pre-push'
      ? `[ -n "$(awk 'NF { print $(NF-2); print "^" $NF }' | git rev-list -1 --full-history --ignore-missing --stdin --not --remotes -- ${SIDECARS})" ]`
      : `! git diff --cached --quiet -- ${SIDECARS}`;
  return [
    ...findInPackage(`hooks/${hook}`, places),
    'if [ -f "$guard" ]; then sh "$guard" || exit',
    `elif ${hasSidecar}`,
    `then echo "${NOT_INSTALLED}" >&2; exit 1; fi`,
  ];
}

/**
 * The block for a hook file. `runRest` is a command that runs the file again, so that the user's part goes first: it
 * may change what is staged. That part keeps its name, folder and arguments, and may end in `exit` or `exec`.
 */
export function checkBlock(hook: Hook, firstChoice: string, runRest: string | undefined): string[] {
  // In the main worktree, the second place saves a process.
  const check = runCheck(hook, [firstChoice, `.git/${COPY}`]);
  if (hook !== 'pre-push') {
    const body = runRest ? [`${ACTIVE}="commit $PWD" ${runRest} || exit`, ...check, 'exit 0'] : check;
    // Other hooks may link to this file or run it. Git sets GIT_INDEX_FILE for a real commit, even inside a pre-push.
    const otherHooks = 'post-* | commit-msg* | prepare-commit-msg*';
    const isActive = `*" commit $PWD" | *" push $PWD\${GIT_INDEX_FILE-}"`;
    const cases = [`${otherHooks} | ${isActive}) ;;`, '*)', ...indent(body)];
    return [`case "\${0##*/} \${${ACTIVE}-}" in`, ...indent(cases), 'esac'];
  }
  // A push is checked first, and the rest of the file then gets the same stdin.
  return [
    `if [ "\${${ACTIVE}-}" != "push $PWD" ] && export ${ACTIVE}="push $PWD" &&`,
    '  guard_refs=$(cat) && [ -n "$guard_refs" ]; then',
    ...indent([`printf '%s\\n' "$guard_refs" | (`, ...indent(check), ') || exit', 'exec <<END']),
    '$guard_refs',
    'END',
    'fi',
  ];
}

/**
 * The block for post-checkout. `git worktree add` runs the old worktree's hook inside the new one, with zeros for the
 * earlier commit. husky's generated folder is not there yet, so the block fills it with hooks that run only our checks.
 */
export function newWorktreeBlock(): string[] {
  return [
    `case \${1-} in *[!0]*) ;; *)`,
    ...indent([
      `guard_from=${GIT_DIRECTORY}/${WORKTREE_HOOKS} guard_to=$(git rev-parse --git-path hooks)`,
      `if [ -d "$guard_from" ] && [ "\${guard_to##*/}" = _ ] && [ ! -e "$guard_to/.gitignore" ]; then`,
      '  mkdir -p "$guard_to" && cp -R "$guard_from/." "$guard_to" || :',
      'fi ;;',
    ]),
    'esac',
  ];
}

function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
