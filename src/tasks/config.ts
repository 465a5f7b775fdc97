import { GuardError, messageOf } from '../base/guard-error.js';
import type { Content } from '../files/content.js';
import { parentOf } from '../files/folders.js';
import { type ConfigFile, isConfigFile } from '../generated/settings.js';
import { load } from '../json/load.js';

export const CONFIG_PATH = '.continuation-guard.json';

export interface Config {
  rules: NonNullable<ConfigFile['rules']>;
  excludes(path: string): boolean;
}

/** Tells a broken configuration from a failure to read one. */
export class ConfigError extends GuardError {}

export async function parseConfig(content: Content | undefined): Promise<Config> {
  try {
    const { rules = {}, exclude = [] } = content ? load(CONFIG_PATH, content, isConfigFile) : {};
    if (exclude.length === 0) return { rules, excludes: () => false };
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
