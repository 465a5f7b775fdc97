import { type Match, search } from './match.js';
import { looksRandom } from './randomness.js';
import { isMasked } from './values.js';

// These searches find a credential by its own look, whatever stands before it.

/** The first line alone is only a mention of a key, so some of the body must follow. */
export const privateKeys = search(
  'private key',
  /-BEGIN [A-Z\d ]{0,30}PRIVATE KEY[A-Z ]{0,6}-+\s*(?:[\w-]{1,20}: \S{1,80}\s+){0,3}(?<body>[A-Za-z\d+/]{32,4096})(?:[\s=]{1,8}[A-Za-z\d+/]{16,4096}){0,200}(?:[\s=A-Za-z\d+/]{0,40}-+END)?/g,
  ({ body = '' }) => !isMasked(body),
);

/** Some vendors join a key's random ID to its secret, which alone would pass for a digest. */
export const keyPairs = search(
  'long random string',
  /\b(?<id>[A-Za-z\d]{14,40})[.:][\da-f]{32}/g,
  ({ id = '' }) => mixesCases(id) && looksRandom(id),
);

const SHORTEST_TOKEN = 20;
/** The characters of Base64, in both of its alphabets. The digits of a percent escape are no part of a word. */
const LONG_WORD = /(?<!%(?=[\dA-F]{2})|%[\dA-F](?=[\dA-F]))[\w+/-]{20,4096}/g;
const CONTEXT_LENGTH = 40;

/** The prefixes of IDs that name a thing and open nothing. */
const ID_PREFIX =
  /(?:^|[_/-])(?:req|request|msg|resp|toolu|call|chatcmpl|session|thread|trace|span|job|build|dpl|evt|pi|ch|cus|sub|price)[_-]$/;
/** A record's own IDs, and a lockfile's hash. */
const ID_OR_HASH = /^(?:(?:run|budget)_[\w-]{1,80}$|sha(?:1|256|384|512)-)/;
/** What stands before a digest, a public key, an image, or the ID of a snapshot or a shared document. */
const PUBLIC_LABEL =
  /(?:\b(?:sha-?\d{1,3}|md5|h1|snapshot|integrity|checksum|digest|fingerprint)["']? ?[:=] ?["']?|\b(?:ssh|ecdsa)-[\w-]+ |image\/[\w+]+;base64,|\b(?:docs\.google|drive\.google|figma)\.)$/i;
/** A ULID, or the session ID with which Claude Code ends the name of a branch. */
const SORTABLE_ID = /^01(?:[\dA-HJKMNP-TV-Z]{24}|[\dA-HJ-NP-Za-km-z]{22})$/;
const DIGEST_LENGTHS = [32, 40, 56, 64, 96, 128];
/** A vendor's prefix, such as `SK`, `dop_v1_` or `key-`. A digest follows ordinary words, as in `node-cache-`. */
const TOKEN_PREFIX =
  /^(?:[a-z]{2}|[a-z]{2,3}-|[a-z][a-z\d]{1,6}_(?:[a-z]{1,4}\d?_)?|[\w-]*?(?:key|token|secret|\bsk|\bpat)[a-z]{0,3}-(?:[a-z\d]{1,4}-){0,2})$/i;
/** A UUID that is marked as a personal access token, and a key that ends with its data centre. */
const MARKED_HEX = /^pat-[\w-]{0,8}[\da-f]{8}-[\da-f-]{27}$|^[\da-f]{32}-us\d/;
const DIGEST_PREFIX =
  /(?:^|[_-])(?:sha\d*|md5|hash|commit|rev|blob|tree|git|fix|revert|pr|ci|dev|app|api|web|tag|old|new|main|cache|te?mp|test|task|id|db|img|file|user)[_-]/i;

export function randomStrings(text: string): Match[] {
  const matches: Match[] = [];
  for (const { 0: word, index } of text.matchAll(LONG_WORD)) {
    if (!holdsRandomText(word) && !isPrefixedHex(word)) continue;
    if (ID_OR_HASH.test(word) || PUBLIC_LABEL.test(text.slice(Math.max(0, index - CONTEXT_LENGTH), index))) continue;
    matches.push({ offset: index, end: index + word.length, kind: 'long random string' });
  }
  return matches;
}

/** Base64 breaks a token into runs of letters and digits, so random runs are added up until a plain word comes. */
function holdsRandomText(word: string): boolean {
  let length = 0;
  for (const { 0: run, index } of word.matchAll(/[A-Za-z\d]{2,}/g)) {
    if (/^[a-z]{4,}$/.test(run) && !looksRandom(run)) length = 0;
    if (isHexId(run) || SORTABLE_ID.test(run) || !looksRandom(run) || isMasked(run)) continue;
    if (ID_PREFIX.test(word.slice(Math.max(0, index - CONTEXT_LENGTH), index))) continue;
    // Build tools and temporary folders put hashes of one letter case in paths.
    if (mixesCases(run) || (run.length >= SHORTEST_TOKEN && !isPath(word))) length += run.length + 1;
    if (length > SHORTEST_TOKEN) return true;
  }
  return false;
}

function mixesCases(run: string): boolean {
  return /[a-z]/.test(run) && /[A-Z]/.test(run);
}

function isPath(word: string): boolean {
  return /^\/|\/.*\/|\/node_modules/.test(word);
}

/** A commit ID, a digest or part of a UUID, with the mark of `git describe`, Gerrit or C, or a line of a diff. */
function isHexId(run: string): boolean {
  return /^(?:[gIr]?[\da-f]+|[\dA-F]+|0x[\da-fA-F]+|[\da-f]{64}[LR]\d+)$/.test(run);
}

/** Hex digits alone are a digest. They are a token after a vendor's prefix, or after any if no digest is that long. */
function isPrefixedHex(word: string): boolean {
  if (MARKED_HEX.test(word)) return true;
  const { prefix, hex } =
    /^(?<prefix>[\w-]{1,40}?[_-]|[A-Z]{2})(?<hex>[\da-f]{32,})(?:$|[_-])/.exec(word)?.groups ?? {};
  if (!prefix || !hex || isMasked(hex) || ID_PREFIX.test(prefix) || DIGEST_PREFIX.test(prefix)) return false;
  return TOKEN_PREFIX.test(prefix) || !DIGEST_LENGTHS.includes(hex.length);
}
