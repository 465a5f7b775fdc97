import { pathTo } from '../json/outline.js';
import { fieldName } from '../json/source.js';
import { publicPath } from '../sidecar/public-path.js';
import type { Rule } from './rule.js';

export const duplicateKey: Rule<'duplicate-key'> = {
  code: 'duplicate-key',
  title: 'Key given twice',
  defaultSeverity: 'warning',

  checkText({ source }) {
    if (!source.isJson) return [];
    return source.outline.repeats.map((node) => {
      const path = publicPath(node);
      const key = path.length === pathTo(node).length ? fieldName(path) : 'This key';
      const message = `${key} is given twice. wep takes the last value, and a person may read the first. Keep one.`;
      return source.atOffset(node.keyOffset, message, path);
    });
  },
};
