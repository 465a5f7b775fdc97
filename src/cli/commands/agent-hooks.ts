import { resolve } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { type Command, CommanderError, Option } from 'commander';
import { messageOf } from '../../base/guard-error.js';
import { answerFor, readSession, type Session } from '../../hooks/agent-session.js';
import { AGENTS, type Agent, type AgentHook } from '../../hooks/clients.js';
import { quote } from '../../report/quote.js';
import { addCommand, type ExitCode, exitWith } from '../command.js';
import { printJson, tell } from '../terminal.js';

interface Options {
  agent: Agent;
  cwd?: string;
}

/** Returns what the model is to be told, or an empty string. */
type Speaker = (session: Session) => Promise<string>;

export function registerSessionStart(hook: Command): void {
  addHook(hook, 'session-start', "Give an agent the briefing for this branch's tasks.", async ({ cwd }) => {
    const briefing = await (await import('../../report/briefing.js')).branchBriefing({ cwd });
    // The tool is seldom on the PATH, and a new worktree has no node_modules.
    const script = quote(resolve(process.argv[1] as string), 500);
    return briefing && `In this checkout, the \`continuation-guard\` command is \`node ${script}\`.\n${briefing}`;
  });
}

export function registerStop(hook: Command): void {
  addHook(hook, 'stop', 'Tell an agent, once, that it is about to leave a broken sidecar.', async (session) =>
    session.wasBlocked ? '' : (await import('../../hooks/agent-stop.js')).stopReason(session.cwd),
  );
}

function addHook(parent: Command, hook: AgentHook, description: string, speak: Speaker): void {
  const agent = new Option('--agent <name>', 'the client, whose JSON is on stdin').choices(AGENTS);
  addCommand(parent, hook, description, `hook ${hook} --agent claude`)
    .addOption(agent.makeOptionMandatory())
    .option('--cwd <folder>', "where to look for tasks, in place of the JSON's cwd")
    .exitOverride(({ code, message }) => {
      // A mistyped option must not hold up a session either. Commander has already named it.
      throw new CommanderError(0, code, message);
    })
    .action(exitWith((options: Options) => run(hook, options, speak)));
}

/** Exits with 0 whatever happens, because a client takes exit code 2 for a refusal. */
async function run(hook: AgentHook, { agent, cwd }: Options, speak: Speaker): Promise<ExitCode> {
  try {
    const session = readSession(process.stdin.isTTY ? '{}' : await readText(process.stdin), agent, process.env);
    const text = session && (await speak({ ...session, cwd: cwd ?? session.cwd }));
    if (text) printJson(answerFor(hook, session.agent, text));
  } catch (error) {
    tell(`The ${hook} hook was skipped. ${messageOf(error)}`);
  }
  return 0;
}
