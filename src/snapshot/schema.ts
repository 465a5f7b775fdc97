import { anyString, digest, listOf, mapOf, matching, object, oneOf, orNull, type Schema } from '../json/vocabulary.js';

/** `snapshot.json`. A change to it needs a new version, and a reader for the old one. */
export const snapshotSchema: Schema = object({
  version: oneOf(1),
  createdAt: anyString,
  taskId: matching('^TASK-[0-9]+$', 'a task ID'),
  root: anyString,
  head: orNull(anyString),
  metadataPath: orNull(anyString),
  digests: object({
    contentDigest: digest,
    workspaceDigest: digest,
    reviewContentDigest: digest,
    reviewWorkspaceDigest: digest,
  }),
  rootStamp: anyString,
  executables: listOf(anyString),
  missing: listOf(anyString),
  stamps: mapOf(anyString),
});
