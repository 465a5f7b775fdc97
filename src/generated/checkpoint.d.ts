// Made by scripts/generate.ts.
import type { Validator } from '../json/explain.js';

export const isCheckpoint: Validator<Checkpoint>;
export interface Checkpoint {
  "schema-version": 1;
  "checkpoint-id": string;
  "task-id": string;
  phase: "planning" | "implementing" | "validating" | "reviewing" | "blocked" | "complete";
  "git-snapshot": string | null;
  anchors: {
    [k: string]: string;
  };
  "created-utc": string;
  "decision-id"?: string | null;
  "next-action-id"?: string | null;
  "acceptance-path"?: string | null;
  "remaining-path"?: string | null;
  "context-id"?: string | null;
  "run-id"?: string | null;
  "framework-pin"?: string | null;
}

export const isContextRecord: Validator<ContextRecord>;
export interface ContextRecord {
  selected?:
    | {
        path: string;
        sha256: string;
        [k: string]: unknown;
      }[]
    | null;
  [k: string]: unknown;
}

export const isRunRecord: Validator<RunRecord>;
export interface RunRecord {
  validation?:
    | {
        "evidence-id": string;
        [k: string]: unknown;
      }[]
    | null;
  [k: string]: unknown;
}

export const isJsonObject: Validator<JsonObject>;
export interface JsonObject {
  [k: string]: unknown;
}
