// Made by scripts/generate.ts.
import type { Validator } from '../json/explain.js';

export const isSnapshotRecord: Validator<SnapshotRecord>;
export interface SnapshotRecord {
  version: 1;
  createdAt: string;
  taskId: string;
  root: string;
  head: string | null;
  metadataPath: string | null;
  digests: {
    contentDigest: string;
    workspaceDigest: string;
    reviewContentDigest: string;
    reviewWorkspaceDigest: string;
  };
  rootStamp: string;
  executables: string[];
  missing: string[];
  stamps: {
    [k: string]: string;
  };
  viewFiles?: {
    [k: string]: string;
  };
}
