import { PassThrough, type Readable } from 'node:stream';
import { simpleGit } from 'simple-git';
import { GuardError, messageOf } from '../base/guard-error.js';
import { decodePaths, encodePath } from '../files/path-bytes.js';
import { causeIn, tooOld, unreadableOutput } from './errors.js';

export type Environment = Record<string, string | undefined>;

export interface RunOptions {
  /** This is written to stdin, a list with one item on each line. It must not be empty. */
  input?: string | readonly string[];
  /** Exit code 1 is an answer and not an error, as it is for `merge-base`. */
  mayFail?: boolean;
  /** The command is ended after this many milliseconds without output. */
  idleTimeoutMs?: number;
}

/** Inherited settings that would change what a pathspec matches or what Git prints. */
const DROPPED = /^GIT_(?:\w+_PATHSPECS|TRACE\w*|CURL_VERBOSE|DIFF_OPTS|EXTERNAL_DIFF|REDIRECT_\w+)$/;

/** Inherited settings that tie Git to one repository, as they do inside a hook. */
const REPOSITORY_BOUND = /^GIT_(?:\w*DIR|\w*OBJECT_DIRECTOR\w+|WORK_TREE|INDEX_FILE|SHALLOW_FILE|NAMESPACE|PREFIX)$/;

const FIXED: Environment = {
  // Replacements and grafts show other content than a push would send.
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_GRAFT_FILE: '/dev/null/none',
  // Git would otherwise refresh the index when it gets the chance.
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
  LC_ALL: 'C',
};

/** Runs Git in one folder. Any exit code that the caller did not expect is an error. */
export class Git {
  private constructor(
    readonly folder: string,
    readonly environment: Environment,
  ) {}

  static in(folder: string): Git {
    return new Git(folder, { ...process.env }).without(DROPPED).with(FIXED);
  }

  with(environment: Environment, folder: string = this.folder): Git {
    return new Git(folder, { ...this.environment, ...environment });
  }

  without(names: RegExp): Git {
    return new Git(
      this.folder,
      Object.fromEntries(Object.entries(this.environment).filter(([name]) => !names.test(name))),
    );
  }

  /** Whether the environment ties Git to a repository. */
  get isBound(): boolean {
    return Object.keys(this.environment).some((name) => REPOSITORY_BOUND.test(name));
  }

  /** Returns a Git that finds its repository from this folder, whichever one the environment names. */
  elsewhere(folder: string): Git {
    return this.without(REPOSITORY_BOUND).with({}, folder);
  }

  /** Adds configuration through the environment, where no process list shows it. */
  configured(settings: readonly (readonly [key: string, value: string])[]): Git {
    const first = Number(this.environment.GIT_CONFIG_COUNT ?? 0);
    const pairs = settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${first + index}`, key],
      [`GIT_CONFIG_VALUE_${first + index}`, value],
    ]);
    return this.with({ ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(first + settings.length) });
  }

  async run(args: readonly string[], options: RunOptions = {}): Promise<{ succeeded: boolean; output: Buffer }> {
    const pieces: Buffer[] = [];
    const exitCode = await this.#start(args, options, (stdout) => stdout.on('data', (piece) => pieces.push(piece)));
    return { succeeded: exitCode === 0, output: Buffer.concat(pieces) };
  }

  async text(args: readonly string[], options?: RunOptions): Promise<string> {
    return decodePaths((await this.run(args, options)).output);
  }

  async lines(args: readonly string[], options?: RunOptions): Promise<string[]> {
    return (await this.text(args, options)).split('\n').slice(0, -1);
  }

  /** Splits the output of a command that was given `-z`. */
  async fields(args: readonly string[], options?: RunOptions): Promise<string[]> {
    return fieldsOf((await this.run(args, options)).output);
  }

  /** Yields the output as it comes. Git waits while the reader is behind, so memory stays flat. */
  stream(args: readonly string[], options: RunOptions): AsyncIterable<Buffer> {
    const output = new PassThrough({ highWaterMark: 1 << 20 });
    this.#start(args, options, (stdout) => {
      stdout.pipe(output, { end: false });
      output.once('close', () => stdout.destroy());
    }).then(
      () => output.end(),
      (error) => output.destroy(error),
    );
    return output;
  }

  /** Throws if this Git says that it is older than the oldest one that we support. */
  async requireSupportedVersion(): Promise<void> {
    const error = tooOld(await this.text(['version']).catch(() => ''));
    if (error) throw error;
  }

  async #start(args: readonly string[], options: RunOptions, take: (stdout: Readable) => void): Promise<number> {
    const { input, mayFail, idleTimeoutMs } = options;
    const { environment } = this;
    const pipes: Readable[] = [];
    let exitCode = -1;
    try {
      await simpleGit({
        baseDir: this.folder,
        // The environment is the user's own. Without GIT_INDEX_FILE, a hook would check the wrong index.
        allowEnvironment: Object.keys(environment),
        allowConfig: Object.keys(environment).flatMap((name) =>
          name.startsWith('GIT_CONFIG_KEY_') ? (environment[name] ?? []) : [],
        ),
        unsafe: { allowUnsafeConfigEnvCount: true },
        // A stalled transport helper outlives Git and keeps the pipes open.
        completion: { onClose: true, onExit: idleTimeoutMs ? 50 : false },
        timeout: idleTimeoutMs ? { block: idleTimeoutMs } : undefined,
        input: () => input && encodePath(typeof input === 'string' ? input : `${input.join('\n')}\n`),
        errors: (error, result) => {
          exitCode = result.exitCode;
          if (exitCode === 0 || (exitCode === 1 && mayFail)) return undefined;
          const isTimeout = error instanceof Error && 'plugin' in error;
          return new Error(
            isTimeout ? 'it timed out without progress.' : causeIn(String(Buffer.concat(result.stdErr))),
          );
        },
      })
        .env(environment)
        .outputHandler((_command, stdout, stderr) => {
          pipes.push(stdout as Readable, stderr as Readable);
          // simple-git would collect all output and decode it as UTF-8, so we take the stream over.
          take(stdout.removeAllListeners('data') as Readable);
          // It also waits 50 ms after a command that printed nothing.
          stderr.once('end', () => stderr.emit('data', Buffer.alloc(0)));
        })
        .raw([...args]);
      return exitCode;
    } catch (error) {
      // An old Git fails in ways that do not say so. Asking only now spares every other run a process.
      if (args[0] !== 'version') await this.requireSupportedVersion();
      throw new GuardError(`git ${args[0]} failed: ${messageOf(error).replace(/^Error: /, '')}`);
    } finally {
      for (const pipe of pipes) pipe.destroy();
    }
  }
}

export function fieldsOf(output: Buffer): string[] {
  const fields = decodePaths(output).split('\0');
  if (fields.pop() !== '') throw unreadableOutput();
  return fields;
}
