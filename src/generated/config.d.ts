// Made by scripts/generate.ts.
import type { Validator } from '../json/explain.js';

export const isConfigFile: Validator<ConfigFile>;
export interface ConfigFile {
  exclude?: string[];
  rules?: {
    secret?: "off" | "warning" | "error";
    "unverified-completion"?: "off" | "warning" | "error";
    "duplicate-key"?: "off" | "warning" | "error";
    "capsule-drift"?: "off" | "warning" | "error";
    "budget-reset"?: "off" | "warning" | "error";
    "run-rewritten"?: "off" | "warning" | "error";
    "local-state"?: "off" | "warning" | "error";
  };
}
