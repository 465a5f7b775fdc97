// Made by scripts/generate.ts.
import type { Validator } from '../json/explain.js';

export const fitsSchema: Validator<unknown>;
