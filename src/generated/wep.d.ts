// Made by scripts/generate.ts.
import type { Validator } from '../json/explain.js';

export const isPolicy: Validator<Policy>;
export interface Policy {
  blockedReadPatterns: string[];
  [k: string]: unknown;
}

export const isWepConfig: Validator<WepConfig>;
export interface WepConfig {
  agents?: {
    implementer?: {
      maxAttempts?: number;
      [k: string]: unknown;
    };
    [k: string]: unknown;
  };
  [k: string]: unknown;
}
