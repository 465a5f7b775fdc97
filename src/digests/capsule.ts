import { digestOf } from '../files/hash.js';
import { DOCUMENTS } from '../tasks/paths.js';

/** Computes wep's digest of a task's five documents, which are given in the order of `DOCUMENTS`. */
export function capsuleDigest(documents: readonly Buffer[]): string {
  return digestOf(...documents.flatMap((bytes, index) => [`${DOCUMENTS[index]}\0`, bytes, '\0']));
}

/** Whether this is the digest of the documents. Git may have converted their line ends since it was taken. */
export function isCapsuleDigestOf(digest: string, documents: readonly Buffer[]): boolean {
  const withLineEnds = (lineEnd: string): Buffer[] =>
    documents.map((bytes) => Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, lineEnd), 'latin1'));
  return (
    digest === capsuleDigest(documents) ||
    ['\r\n', '\n'].some((lineEnd) => digest === capsuleDigest(withLineEnds(lineEnd)))
  );
}
