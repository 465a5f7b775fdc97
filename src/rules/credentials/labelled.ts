import { type Groups, search, valueIn } from './match.js';
import { couldBePassword, couldBeSecret, isUnlikeProse, looksLikeToken, looksSecret } from './values.js';

// These searches find a value by what stands before it. Each repeat in a pattern is bounded, or stops before the
// place where the next match could start, so that the time is linear in the length of the text.

const PASSWORD = '(?:pass(?:word|wd|phrase|code)|requirepass)';
const LINKING_WORDS = '(?: (?:is|was|to|now|set|reset|changed)){0,3}';
const KEY_PURPOSE = 'api|app|access|account|secret|private|signing|encryption|master|licen[cs]e|auth|subscription';
/** A name says that its value is secret by how it ends: `DB_PASSWORD` does, and `PASSWORD_FILE` does not. */
const CERTAIN_NAME = String.raw`(?:${PASSWORD}|[_-](?:pass|pwd?|pat)|\bpwd?|secret(?!=id=)|(?<!unexpected )token|(?:${KEY_PURPOSE})[ _-]?key)(?:_(?:base|value|prod|production|live|staging|stage|dev|test|ci|qa|local|admin|old|new|\d))?`;
/** These two names are given a mode, such as `same-origin`, as often as a credential. */
const SECRET_NAME = `(?:${CERTAIN_NAME}|[_-]auth|credentials?)`;
/** These names can also be given a round number or a score, as in `max_token=100000` and `first_pass=12/15`. */
const COUNTED_NAME = /(?:token|pass)$/i;
const QUANTITY = /^(?:\d{1,3}0{3,}|\d+\/\d+)$/;
/** A flag that always takes the credential itself, unlike `--no-password` or `--secret`. */
const VALUE_FLAG = /^--(?:token|(?!no-|skip-|ask-|show-|disable-)[a-z-]*passw(?:or)?d) /i;
/** A quoted string, or else one word. The value is only looked at, so that a name inside it is found as well. */
const VALUE = String.raw`(?=(?:\\?["'\x60](?<quoted>(?![\s,.;:)])[^"'\x60\n]{1,256}?)\\?["'\x60]|["'\x60]?(?<word>[^\s"'\x60]{1,256})))`;
/** This skips the arguments between a program's name and the option that is looked for. */
const OTHER_ARGUMENTS = String.raw`(?:(?:.|(?<=\\)\n){0,400}?(?: |(?<=\\)\n))??`;

function anyOf(patterns: string[]): string {
  return `(?:${patterns.join('|')})`;
}

function followedByValue(label: string, flags = 'gi'): RegExp {
  return new RegExp(label + VALUE, flags);
}

function isSecretLogin(user: string, password: string): boolean {
  return password !== user && (couldBePassword(password) || looksLikeToken(user));
}

function userNamesIn(text: string): string[] {
  return Array.from(text.matchAll(/user(?:name)?=["']?([\w.-]+)/gi), ([, name = '']) => name);
}

function isLoginInUrl({ login = '' }: Groups): boolean {
  const [user = '', ...rest] = login.split(':');
  // `host:80?to=a@b` has no login at all.
  return !/^\d{1,5}[?,]/.test(rest[0] ?? '') && isSecretLogin(user, rest.join(':'));
}

const urlLogin = search('password in a URL', /:\/\/(?<login>[^\s/"]+)@(?=[\w[$<{%/])/g, isLoginInUrl);

/** A password with a slash in it, which a drive, a port, a path or an npm scope must not be taken for. */
const urlLoginWithSlash = search(
  'password in a URL',
  /:\/\/(?![A-Za-z]:[\\/])(?<login>[\w.%-]*:(?!\d{1,5}\b|[a-z]+\/|[${<]|(?:[a-z]{4,256}|[A-Z]{4,256})@)[^\s"]{1,256})@(?=[\w[$<{%/])/g,
  ({ login = '' }) =>
    isLoginInUrl({ login }) && (!login.endsWith('/') || looksSecret(login.replace(/^[^:]*:|\/$/g, ''))),
);

/** A login with no scheme before it: Go's `user:password@tcp(host)`, and `login: user / password`. */
const bareLogin = search(
  'password',
  /:(?<inDsn>[^\s:]{1,256})@(?:tcp|unix)\(|\b(?:login|creds|credentials)(?: are| is|:)? [\w.@-]{1,60}(?: \/ |:)(?<inProse>[^\s,;]{8,256})/gi,
  ({ inDsn, inProse }) => looksSecret(valueIn({ word: inDsn ?? inProse })),
);

/** `PGPASSWORD=value` and `--token=value`. With no space around the sign, this is a shell's or a URL's syntax. */
const assignment = search(
  'value of a secret name',
  followedByValue(`(?<name>${CERTAIN_NAME})=(?![=>])`),
  (groups, textAround) => {
    const value = valueIn(groups);
    const isCount = COUNTED_NAME.test(groups.name ?? '') && QUANTITY.test(value);
    return couldBeSecret(value) && !isCount && !userNamesIn(textAround).includes(value);
  },
);

/** `SSHPASS=value`. A name that only ends so can also count the tests that pass. */
const passAssignment = search('value of a secret name', followedByValue('(?<!by)pass='), (groups) =>
  isSecretWord(valueIn(groups)),
);

/** `password: value`, `"token" = "value"`, `--token value` and `<password>value`, which prose and code resemble. */
const setting = search(
  'value of a secret name',
  followedByValue(String.raw`${SECRET_NAME}(?:\\?["'*\]]{0,2} {0,8}(?::=?|=>?)\*{0,2}[ \t]{0,16}|>)`),
  (groups) => isSecretWord(valueIn(groups)),
);

/** `"password": "value"`. The quotes show that even plain letters are a value, and not prose. */
const quotedSetting = search(
  'value of a secret name',
  followedByValue(`(?:${PASSWORD}|secret)["']? ?(?::|=>?) ?(?=["'])`),
  ({ quoted = '' }) => !quoted.includes(' ') && couldBeSecret(quoted),
);

const flag = search(
  'value of a secret flag',
  followedByValue(
    String.raw`(?<![\w-])(?<name>--?[a-z-]{0,30}(?:(?:${SECRET_NAME}|(?<!by)pass) {1,8}(?!-)|pass(?:in|out)? pass:))`,
  ),
  (groups) => isSecretWord(valueIn(groups)) || (VALUE_FLAG.test(groups.name ?? '') && isUnlikeProse(valueIn(groups))),
);

/** `The password is value`, and a line of `.netrc`. */
const passwordInProse = search(
  'password',
  followedByValue(String.raw`${PASSWORD}(?: for \S{1,60})?${LINKING_WORDS}:? `),
  (groups) => valueIn(groups).length >= 8 && isSecretWord(valueIn(groups)),
);

const PGP_FINGERPRINT = /^(?:0x)?(?:[\dA-F]{16}|[\dA-F]{40})$/;

/** Labels that ordinary words follow as often as a credential does. */
const TOKEN_LABELS = [
  // `Bearer value`, and `the API key is value`.
  `(?:bearer|${SECRET_NAME})${LINKING_WORDS} {1,8}`,
  // `MAILGUN_KEY=value`.
  '(?<!cache|public|primary|idempotency|gpg|host)_key ?[=:] ?',
  // The programs that take a token as an argument.
  '(?:wandb|cargo) login ',
  // A signed URL, and a cookie.
  '[?&](?:key|sig|[a-z-]{0,8}signature)=',
  String.raw`cookie: ?[\w.-]{1,60}=`,
];

const token = search(
  'token',
  followedByValue(anyOf(TOKEN_LABELS)),
  (groups) => looksLikeToken(valueIn(groups)) && !PGP_FINGERPRINT.test(valueIn(groups)),
);

const authorization = search(
  'Authorization header',
  followedByValue(String.raw`authorization\\?["']? ?[:=] {0,8}\\?["']?(?:[a-z-]{3,12} {1,8})?`),
  (groups) => isSecretWord(valueIn(groups)),
);

const loginOption = search(
  'password in a command',
  followedByValue(
    String.raw`\b(?:curl|https?)(?:\.exe)? ${OTHER_ARGUMENTS}(?:-[a-zA-Z]{0,5}[uU] ?|-a |--(?:proxy-)?user[ =])`,
    'g',
  ),
  (groups) => {
    const [user = '', ...rest] = valueIn(groups).split(':');
    return isSecretLogin(user, rest.join(':'));
  },
);

/** The programs that take a password in a one-letter option, each with that option. */
const PASSWORD_OPTIONS = {
  'mysql[a-z]{0,8}|mariadb': '-p',
  'sshpass|(?:docker|podman|registry|az|oc) login|mongo[a-z]{0,8}': '-p ?',
  'redis-cli': '-a ',
  'ldap[a-z]{3,8}': '-w ',
  sqlcmd: '-P ?',
};

const passwordOption = search(
  'password in a command',
  followedByValue(
    anyOf(Object.entries(PASSWORD_OPTIONS).map(([program, option]) => `\\b(?:${program}) ${OTHER_ARGUMENTS}${option}`)),
    'g',
  ),
  (groups) => isSecretWord(valueIn(groups)),
);

function isSecretWord(value: string): boolean {
  return !value.includes(' ') && looksSecret(value);
}

export const LABELLED_SEARCHES = [
  urlLogin,
  urlLoginWithSlash,
  bareLogin,
  authorization,
  loginOption,
  passwordOption,
  flag,
  assignment,
  passAssignment,
  setting,
  quotedSetting,
  passwordInProse,
  token,
];
