import type { Problem } from '../base/finding.js';
import { pathTo } from '../json/outline.js';
import { fieldName, type Source } from '../json/source.js';
import { publicPath } from './rule.js';

export function duplicateKey(source: Source): Problem[] {
  return source.outline.repeats.map((node) => {
    const path = publicPath(node);
    const key = path.length === pathTo(node).length ? fieldName(path) : 'This key';
    const message = `${key} is given twice. wep takes the last value, and a person may read the first. Keep one.`;
    return source.atOffset(node.keyOffset, message, path);
  });
}
