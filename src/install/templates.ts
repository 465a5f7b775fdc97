import { HOOKS } from './hook-files.js';

export const WORKFLOW_PATH = '.github/workflows/continuation-guard.yml';

/** The README's workflow. `action` is `OWNER/REPO@REF`. */
export function workflow(action: string): string {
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

/**
 * `packageFolder` is a shell word. lefthook skips a command when it finds no files for it, as for a symlink,
 * a reverted commit or another branch, so the command is given one that is always there.
 */
export function lefthookLines(packageFolder: string): string[] {
  return HOOKS.flatMap((hook) => [
    `${hook}:`,
    '  commands:',
    '    continuation-guard:',
    '      files: git rev-parse --git-path HEAD # so that lefthook never skips it',
    `      run: ': {files}; sh ${packageFolder}/hooks/${hook}${hook === 'pre-push' ? ' {1}' : ''}'`,
    ...(hook === 'pre-push' ? ['      use_stdin: true'] : []),
  ]);
}

export function preCommitLines(packageFolder: string): string[] {
  const hook = (id: string, script: string, stages: string): string[] => [
    `    - id: ${id}`,
    '      name: continuation-guard',
    `      entry: sh -c 'exec sh ${packageFolder}/hooks/${script}'`,
    '      language: system',
    `      stages: [${stages}]`,
    '      always_run: true',
    '      pass_filenames: false',
  ];
  return [
    '- repo: local',
    '  hooks:',
    ...hook('continuation-guard', 'pre-commit', 'pre-commit, pre-merge-commit'),
    ...hook('continuation-guard-push', 'pre-push', 'pre-push'),
  ];
}
