import { anyString, digest, listOf, mapOf, matching, object, oneOf, orNull, type Schema } from '../json/vocabulary.js';

/** `snapshot.json`. Stored records must stay readable, so a new key is optional, and any other change is a new version. */
export const snapshotSchema: Schema = object(
  {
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
  },
  { viewFiles: mapOf(digest) },
);
