import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { PROJECT, temporary } from '../process.ts';
import { Folder } from '../repo.ts';
import { TOKEN } from './server.ts';

export const MANIFEST = parse(readFileSync(join(PROJECT, 'action.yml'), 'utf8'));

export function runnerEnvironment({ inputs, event, payload, cwd }) {
  const files = new Folder().write({ 'event.json': JSON.stringify(payload), output: '', summary: '' });
  const defaults = Object.entries(MANIFEST.inputs).map(([name, input]) => [name, input.default ?? '']);
  const values = { ...Object.fromEntries(defaults), 'github-token': TOKEN, ...inputs };
  return {
    ...Object.fromEntries(
      Object.entries(values).map(([name, value]) => [`INPUT_${name.toUpperCase()}`, String(value)]),
    ),
    GITHUB_ACTIONS: 'true',
    GITHUB_EVENT_NAME: event,
    GITHUB_EVENT_PATH: files.at('event.json'),
    GITHUB_OUTPUT: files.at('output'),
    GITHUB_STEP_SUMMARY: files.at('summary'),
    GITHUB_RUN_ID: '42',
    GITHUB_WORKSPACE: cwd ?? temporary('workspace-'),
    RUNNER_TEMP: files.path,
  };
}

/** Workflow commands, found where the runner finds them. */
function commandsIn(stdout) {
  return stdout.split(/\r\n|\r|\n/).flatMap((line) => {
    const match = /^\s*::([\w-]+) ?(.*?)::(.*)$/.exec(line);
    if (!match) return line.includes('##[') ? { level: 'legacy command', message: line } : [];
    const properties = match[2]
      .split(',')
      .filter(Boolean)
      .map((pair) => pair.split(/=(.*)/, 2).map(decodeURIComponent));
    return { level: match[1], ...Object.fromEntries(properties), message: decodeURIComponent(match[3]) };
  });
}

export function readOutcome({ code, stdout, stderr, output }, runner) {
  const blocks = readFileSync(runner.GITHUB_OUTPUT, 'utf8').matchAll(/^([\w-]+)<<(\S+)\r?\n(.*?)\r?\n\2/gms);
  const outputs = Object.fromEntries(Array.from(blocks, ([, name, , value]) => [name, value]));
  return {
    code,
    stderr,
    log: output,
    outputs,
    annotations: commandsIn(stdout),
    summary: readFileSync(runner.GITHUB_STEP_SUMMARY, 'utf8'),
    get report() {
      return JSON.parse(readFileSync(outputs['report-path'], 'utf8'));
    },
    /** The four labels, in the order of the docs' table. */
    get labels() {
      return ['workspace-status', 'review-boundary', 'execution-metadata', 'change-kind']
        .map((name) => outputs[name])
        .join(' ');
    },
  };
}
