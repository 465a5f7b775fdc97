import { type AnnotationProperties, error, info, notice, warning } from '@actions/core';
import { printable } from '../../report/printable.js';

export type Level = 'error' | 'warning' | 'notice';

/** GitHub shows no more than this many annotations of each level. */
const MOST_ANNOTATIONS = 10;
const COMMANDS = { error, warning, notice };

/** The step's log. The runner obeys commands in it and a pull request chooses its file names, so all is escaped. */
export class Log {
  readonly #used: Record<Level, number> = { error: 0, warning: 0, notice: 0 };

  annotate(level: Level, message: string, properties?: AnnotationProperties): void {
    this.#used[level]++;
    COMMANDS[level](printable(message), properties);
  }

  /** Adds an annotation only if GitHub would still show it. */
  annotateIfRoom(level: Level, message: string, properties: AnnotationProperties): void {
    if (this.#used[level] < MOST_ANNOTATIONS) this.annotate(level, message, properties);
  }

  lines(lines: readonly string[]): void {
    info(lines.map(printable).join('\n'));
  }

  fail(message: string): void {
    this.annotate('error', message);
    process.exitCode = 1;
  }
}
