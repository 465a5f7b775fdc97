import { looksRandom } from './randomness.js';

// These functions look at a value that stands where a credential could, such as after `PASSWORD=`.

/** `$TOKEN`, `${{ secrets.X }}`, `$(cat file)`, `%TOKEN%`, `%s`, `<pw>`, `{token}` or `[hidden]`. */
const VARIABLE =
  /^\\?(?:\$(?:[{(]|env:|\d$|[A-Z_][A-Z\d_]*(?![\w$!@#])|[a-zA-Z_]+\d?$)|%\w+%|%\(?\w*\)?s$|<|#?[[{(](?!\S*\d[A-Za-z]))|\$\{/;
const MASK = /\*{3}|x{5}|X{5}|0{8}|\.{3}|[…•]|^(?:x+|X+|\*+)$|EXAMPLE/;
/** Words with which a writer says that a value is not the real one. */
const STAND_IN =
  /redacted|placeholder|example|dummy|change-?_?(?:me|it)|(?:^|[_-])(?:your|fake|mock|sample|test(?:ing)?|not|here)(?:$|[_-])|^(?:my|your|some|the|test|dev|local|fake)?[_-]?(?:secret|api|access|auth|new|user)?[_-]?(?:password|passphrase|secret|token|key)$/i;
const SHORT_WORD = /^(?:[A-Z]?[a-z]{1,8}|[A-Z]{1,9}|undefined|\d{1,5})$/;
const UPPER_CASE_NAME = /^[A-Z]+(?:_[A-Z]+\d?)+$/;
/** An expression such as `process.env.TOKEN` or `readToken()`. */
const CODE = /^(?:[a-zA-Z_]+(?:\??\.[a-zA-Z_]+)+$|(?:await |[\w.:]{3,}[([](?:$|[)\]a-zA-Z_.]+$)))/;
/** A path, a URL, an Amazon resource name, or a file with a line number. */
const LOCATION =
  /^(?:[.~]{0,2}\/[\w.-]+(?:\/[\w.@-]*)*$|[A-Za-z]:\\|[a-z]+:\/\/|arn:|[\w./@-]+\.[a-z]{1,5}(?::\d+){0,2}$)/;
/** A name such as `refreshToken` or `db-password`. */
const NAME_OF_SECRET = /^[A-Za-z_-]+(?:Token|Key|Secret|Password|[_-](?:token|key|secret|password))$/;
const COMMIT_OR_TIME = /^(?:[\da-f]{7,8}|\d[\d.:TZ+-]+)$/;
/** Terms and quantities that mix letters with digits, as passwords do. */
const TECHNICAL_TERM =
  /(?<![a-z\d])(?:sha|base|utf|oauth|md|argon|pbkdf|aes|rsa|hs|rs|es|ed|pkcs|rfc|cve|int|tls|http|task|x|v)[-#]?\d[\d.-]*|2fa|k8s|e2e|i18n|\b\d+-?(?:m?s|min|[mhd]|bits?|bytes?|char\w*|digits?)\b/gi;

/** Whether a value is one that people write in place of a credential. */
function isPlaceholder(value: string): boolean {
  return VARIABLE.test(value) || isMasked(value) || (STAND_IN.test(value) && !/[A-Za-z\d]{20}/.test(value));
}

/** Whether part of a value was blanked out, as in `ghp_xxxxxxxx`. */
export function isMasked(value: string): boolean {
  return MASK.test(value);
}

/** Tests the password of a login, where anything counts but a placeholder or a short plain word. */
export function couldBePassword(value: string): boolean {
  return value.length >= 4 && !SHORT_WORD.test(value) && !UPPER_CASE_NAME.test(value) && !isPlaceholder(value);
}

/** Tests an assigned value, which may also be code or a path that leads to the credential. */
export function couldBeSecret(value: string): boolean {
  return couldBePassword(value) && !CODE.test(value) && !NAME_OF_SECRET.test(value) && !LOCATION.test(value);
}

/** Tests a value where prose could stand too, as after `password:`. Only what is unlike words counts. */
export function looksSecret(value: string): boolean {
  if (value.length < 6 || !couldBeSecret(value) || COMMIT_OR_TIME.test(value)) return false;
  const rest = value.replace(TECHNICAL_TERM, '-');
  const mixesLettersAndDigits = /[A-Za-z]\d|\d[A-Za-z]|[A-Za-z][!@#$%^&*]+\d|[A-Za-z][_-]\d+[!@#$%^&*]/.test(rest);
  return mixesLettersAndDigits || (/^[A-Za-z]{12,}=*$/.test(rest) && looksRandom(rest));
}

/** Tests what follows a flag such as `--password`. Prose about the flag goes on with a word, so any digit counts. */
export function isUnlikeProse(value: string): boolean {
  return /^[^\s<>]{8,}$/.test(value) && couldBeSecret(value) && /\d/.test(value.replace(TECHNICAL_TERM, ''));
}

/** Tests a value where only a long token would be a credential, as after `Bearer`. */
export function looksLikeToken(value: string): boolean {
  if (value.length < 16 || !looksSecret(value)) return false;
  return (value.match(/[A-Za-z\d]{8,}/g) ?? []).some((run) => /^[\da-f]+$/i.test(run) || looksRandom(run));
}
