import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export function which(name) {
  const candidates = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => [join(folder, `${name}.exe`), join(folder, name)]);
  const found = candidates.find((path) => existsSync(path));
  if (!found) throw new Error(`${name} is not on the PATH.`);
  return found;
}
