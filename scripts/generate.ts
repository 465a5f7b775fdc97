// Makes the validators and types in src/generated from the schemas, so that no start pays to compile one.
import { mkdirSync, writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { compile } from 'json-schema-to-typescript';
import { anyObject, type Schema } from '../src/json/vocabulary.js';
import { checkpointSchema, contextSchema, runSchema } from '../src/local/checkpoint-schemas.js';
import {
  completedStepsSchema,
  datedSchema,
  handoffSchema,
  pendingStepsSchema,
  toolCallsSchema,
} from '../src/local/handoff-schemas.js';
import { snapshotSchema } from '../src/review/snapshot-schema.js';
import { sidecarSchema } from '../src/sidecar/schema.js';
import { configSchema, policySchema } from '../src/sidecar/settings-schemas.js';

const SCHEMAS: Record<string, Record<string, Schema>> = {
  sidecar: { Continuation: sidecarSchema },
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
  settings: { Policy: policySchema, ConfigFile: configSchema },
};

function without(schema: Schema, ...keywords: string[]): Record<string, unknown> {
  return JSON.parse(JSON.stringify(schema, (key, value) => (keywords.includes(key) ? undefined : value)));
}

/** The sidecar's schema for editors and other validators: standard keywords only. */
export function publishedSchema(): string {
  const header = { $schema: 'http://json-schema.org/draft-07/schema#', title: 'wep continuation sidecar, version 1' };
  return `${JSON.stringify({ ...header, ...without(sidecarSchema, 'expected') }, null, 2)}\n`;
}

export async function generate(): Promise<void> {
  const folder = new URL('../src/generated/', import.meta.url);
  mkdirSync(folder, { recursive: true });
  for (const [file, schemas] of Object.entries(SCHEMAS)) {
    const ajv = new Ajv({
      allErrors: true,
      verbose: true,
      messages: false,
      // wep counts a string's length in UTF-16 code units.
      unicode: false,
      allowUnionTypes: true,
      keywords: ['expected'],
      logger: false,
      code: { source: true, esm: true },
    });
    const exports: Record<string, string> = {};
    let types = "// Made by scripts/generate.ts.\nimport type { Validator } from '../json/explain.js';\n";
    for (const [name, schema] of Object.entries(schemas)) {
      ajv.addSchema(without(schema, 'description', 'title'), name);
      exports[`is${name}`] = name;
      types += `\nexport const is${name}: Validator<${name}>;\n`;
      types += await compile(without(schema, 'expected', 'allOf', 'maxItems'), name, { bannerComment: '' });
    }
    writeFileSync(new URL(`${file}.js`, folder), standalone(ajv, exports));
    writeFileSync(new URL(`${file}.d.ts`, folder), types);
  }
}
