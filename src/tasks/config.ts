import type { Severity } from '../base/finding.js';
import { GuardError, messageOf } from '../base/guard-error.js';
import type { Content } from '../files/content.js';
import { parentOf } from '../files/folders.js';
import { isConfigFile } from '../generated/config.js';
import { isWepConfig } from '../generated/wep.js';
import { load, tryLoad } from '../json/load.js';
import { CONFIG_PATH } from './paths.js';

/** What `.continuation-guard.json` says. */
export interface Config {
  /** The severities that differ from the rules' defaults, by code. */
  rules: Partial<Record<string, Severity | 'off'>>;
  excludes(path: string): boolean;
}

export const DEFAULT_CONFIG: Config = { rules: {}, excludes: () => false };
export const DEFAULT_ATTEMPT_LIMIT = 3;

/** The configuration was read, and is broken. */
export class ConfigError extends GuardError {}

export async function parseConfig(content: Content): Promise<Config> {
  if (content === 'absent') return DEFAULT_CONFIG;
  try {
    const { rules = {}, exclude = [] } = load(CONFIG_PATH, content, isConfigFile, { namesUnknownKeys: true });
    if (exclude.length === 0) return { ...DEFAULT_CONFIG, rules };
    const { default: picomatch } = await import('picomatch/posix.js');
    const matches = picomatch(
      exclude.map((glob) => glob.replace(/\/$/, '')),
      { dot: true },
    );
    // As in .gitignore, naming a folder names all that is in it.
    const excludes = (path: string): boolean => path !== '' && (matches(path) || excludes(parentOf(path)));
    return { rules, excludes };
  } catch (error) {
    throw new ConfigError(messageOf(error));
  }
}

/** Catches a broken configuration in an earlier tree, where it must not stop the change that repairs it. */
export function ignoreBrokenConfig(error: unknown): undefined {
  if (error instanceof ConfigError) return undefined;
  throw error;
}

/** Reads the number of attempts that a new task gets from a root's `.wep/config.json`, which is wep's own file. */
export function parseAttemptLimit(content: Content): number {
  return tryLoad(content, isWepConfig).value?.agents?.implementer?.maxAttempts ?? DEFAULT_ATTEMPT_LIMIT;
}
