// Makes the validators and types in src/generated from the schemas, so that no start pays to compile one.
import { writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { compile } from 'json-schema-to-typescript';
import { checkpointSchema, contextSchema, runSchema } from '../src/embraion/schemas.js';
import { anyObject, type Schema } from '../src/json/vocabulary.js';
import { sidecarSchema } from '../src/sidecar/schema.js';
import { snapshotSchema } from '../src/snapshot/schema.js';
import { configSchema, policySchema, wepConfigSchema } from '../src/tasks/settings-schemas.js';
import {
  completedStepsSchema,
  datedSchema,
  handoffSchema,
  pendingStepsSchema,
  toolCallsSchema,
} from '../src/tdd-pro/schemas.js';

const SCHEMAS: Record<string, Record<string, Schema>> = {
  wep: { Policy: policySchema, WepConfig: wepConfigSchema },
  snapshot: { SnapshotRecord: snapshotSchema },
  checkpoint: {
    Checkpoint: checkpointSchema,
    ContextRecord: contextSchema,
    RunRecord: runSchema,
    JsonObject: anyObject,
  },
  handoff: {
    Handoff: handoffSchema,
    CompletedSteps: completedStepsSchema,
    PendingSteps: pendingStepsSchema,
    ToolCalls: toolCallsSchema,
    Dated: datedSchema,
    WorkflowState: anyObject,
  },
};

function without(schema: object, ...keywords: string[]): Record<string, unknown> {
  return JSON.parse(JSON.stringify(schema, (key, value) => (keywords.includes(key) ? undefined : value)));
}

/** The sidecar's schema for editors and other validators: standard keywords only. */
export function publishedSchema(): string {
  const header = { $schema: 'http://json-schema.org/draft-07/schema#', title: 'wep continuation sidecar, version 1' };
  return `${JSON.stringify({ ...header, ...without(sidecarSchema, 'expected') }, null, 2)}\n`;
}

/** ajv's standalone code, with one export for each schema. */
function validators(schemas: Record<string, object>, explains = true): string {
  const ajv = new Ajv({
    allErrors: explains,
    verbose: explains,
    inlineRefs: false,
    messages: false,
    // wep counts a string's length in UTF-16 code units.
    unicode: false,
    unicodeRegExp: false,
    allowUnionTypes: true,
    keywords: ['expected'],
    logger: false,
    code: { source: true, esm: true },
  });
  for (const [name, schema] of Object.entries(schemas)) ajv.addSchema(without(schema, 'description', 'title'), name);
  return standalone(ajv, Object.fromEntries(Object.keys(schemas).map((name) => [name, name])));
}

/** The same schema with each object defined once, so that ajv makes small functions that V8 will optimise. */
function factored(schema: Schema): object {
  const parts = new Map<string, number>();
  const root = JSON.parse(JSON.stringify(without(schema, 'expected', 'description')), (key, value) => {
    if (key === '' || value?.additionalProperties !== false) return value;
    const text = JSON.stringify(value);
    if (!parts.has(text)) parts.set(text, parts.size);
    return { $ref: `#/definitions/${parts.get(text)}` };
  });
  return { ...root, definitions: Object.fromEntries(Array.from(parts, ([text, name]) => [name, JSON.parse(text)])) };
}

function write(file: string, code: string, declarations: string): void {
  const header = "// Made by scripts/generate.ts.\nimport type { Validator } from '../json/explain.js';\n";
  writeFileSync(new URL(`../src/generated/${file}.js`, import.meta.url), code);
  writeFileSync(new URL(`../src/generated/${file}.d.ts`, import.meta.url), header + declarations);
}

async function declare(name: string, schema: Schema): Promise<string> {
  const types = await compile(without(schema, 'expected', 'allOf', 'maxItems'), name, { bannerComment: '' });
  return `\nexport const is${name}: Validator<${name}>;\n${types}`;
}

async function writeSchemas(file: string, schemas: Record<string, Schema>): Promise<void> {
  const named = Object.entries(schemas);
  const code = validators(Object.fromEntries(named.map(([name, schema]) => [`is${name}`, schema])));
  write(file, code, (await Promise.all(named.map(([name, schema]) => declare(name, schema)))).join(''));
}

async function generate(): Promise<void> {
  for (const [file, schemas] of Object.entries(SCHEMAS)) await writeSchemas(file, schemas);
  // Most sidecars are valid, so the validator that says why one is not is loaded only when needed.
  write(
    'sidecar',
    validators({ isContinuation: factored(sidecarSchema) }, false),
    await declare('Continuation', sidecarSchema),
  );
  write(
    'sidecar-errors',
    validators({ fitsSchema: sidecarSchema }),
    '\nexport const fitsSchema: Validator<unknown>;\n',
  );

  // The configuration's schema names the rules, and a rule may import one of the validators above.
  const { RULES } = await import('../src/rules/registry.js');
  await writeSchemas('config', { ConfigFile: configSchema(RULES.map(({ code }) => code)) });
}

await generate();
