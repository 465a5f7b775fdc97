import { seeded } from './random.ts';

/** Stands for record text. Half of it in an output is a leak too. */
export const CANARY = 'PRIVATE';
export const LEAK = /PRIV|VATE/;

const TOKENS = [
  ...'{}[]",:\\\n\r\t\0 -0e/\'\u00a0\ufeff\u2028😀'.match(/./gsu),
  ...['\\u', '\\ud800', '//', '/*', '```', '<<<<<<< ', 'null', '1e999', CANARY, `"${CANARY}":`, '"state":1,'],
].map((token) => Buffer.from(token));

const VALUES = [
  ...[null, true, false, 0, -1, 1, 2, 1.5, 2 ** 53, '', ' ', CANARY, `${CANARY}\n`, 'x'.repeat(1024), '😀'.repeat(513)],
  ...['unknown', 'completed', 'complete', 'not-applicable-to-runtime', 'judge-snapshot', 'passed', 'run_1', '../x'],
  ...[[], {}, [CANARY], [[]], [null], { [CANARY]: CANARY }, Array(101).fill('x')],
];

const KEYS = [CANARY, `${CANARY}/~`, '', '0', '__proto__', 'constructor', '$schema', 'reason', 'snapshotId', 'State'];

/** Seeded ways to spoil a file. */
export function mutator(seed) {
  const { int, pick, some } = seeded(seed);

  function editBytes(bytes) {
    const at = int(0, bytes.length);
    const from = int(0, bytes.length);
    const [inserted, removed] = pick([
      [pick(TOKENS), int(0, 1)],
      [Buffer.of(int(0, 255)), 1],
      [Buffer.of(), int(1, 40)],
      [Buffer.of(), bytes.length],
      [bytes.subarray(from, from + int(1, 200)), 0],
    ]);
    return Buffer.concat([bytes.subarray(0, at), inserted, bytes.subarray(at + removed)]);
  }

  const members = (value) =>
    Object.entries(value).flatMap(([key, child]) => [
      [value, key],
      ...(child && typeof child === 'object' ? members(child) : []),
    ]);

  function editValue(holder) {
    const [parent, key] = pick(members(holder));
    const put = (name, value) =>
      Object.defineProperty(parent, name, { value, enumerable: true, writable: true, configurable: true });
    const [otherParent, otherKey] = pick(members(holder));
    pick([
      () => put(key, structuredClone(pick(VALUES))),
      () => put(key, structuredClone(otherParent[otherKey])),
      () => put(pick(KEYS), structuredClone(pick(VALUES))),
      () => parent === holder || delete parent[key],
    ])();
  }

  const bytes = (original) => some(1, 3, () => editBytes).reduce((spoilt, edit) => edit(spoilt), Buffer.from(original));

  /** Half of the results are still JSON, with other values or keys. */
  function json(value) {
    const text = (it) => JSON.stringify(it, null, pick([0, 2]));
    if (int(0, 1)) return bytes(text(value));
    const holder = { value: structuredClone(value) };
    some(1, 3, () => editValue(holder));
    return Buffer.from(text(holder.value));
  }

  return { bytes, json, pick };
}
