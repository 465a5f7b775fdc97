import { generateKeyPairSync } from 'node:crypto';
import { seeded } from './random.ts';

const DIGITS = '0123456789';
const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const UPPER = LOWER.toUpperCase();

/** Makes the random parts of made-up credentials, so that the repository holds none. */
export function generators(seed) {
  const { pick } = seeded(seed);
  const from = (alphabet) => (length) => Array.from({ length }, () => pick(alphabet)).join('');
  const [mixed, hex, digits] = [from(LOWER + UPPER + DIGITS), from(`${DIGITS}abcdef`), from(DIGITS)];
  const base64url = from(`${LOWER}${UPPER}${DIGITS}-_`);
  const encode = (text, encoding = 'base64') => Buffer.from(text).toString(encoding);
  return {
    mixed,
    hex,
    digits,
    base64url,
    encode,
    letters: from(LOWER + UPPER),
    lower: from(LOWER + DIGITS),
    upper: from(`${UPPER}234567`),
    base64: from(`${LOWER}${UPPER}${DIGITS}+/`),
    uuid: () => [8, 4, 4, 4, 12].map(hex).join('-'),
    password: () => `${pick(['Winter', 'tiger', 'Kx', 'blue-Moon'])}${digits(2)}${mixed(4)}`,
    jwt: () =>
      [encode('{"alg":"HS256"}', 'base64url'), encode(`{"sub":"${digits(9)}"}`, 'base64url'), base64url(43)].join('.'),
  };
}

export function privateKey(type, options = {}, encoding = {}) {
  return generateKeyPairSync(type, options).privateKey.export({ type: 'pkcs8', format: 'pem', ...encoding });
}

/** Notes that leak a credential, by what they leak. */
export function leaks(seed) {
  const { mixed, hex, digits, base64url, encode, letters, lower, upper, base64, uuid, password, jwt } =
    generators(seed);
  const url = (scheme, login, rest) => `${scheme}://${login}@${rest}`;
  return {
    'a URL with a dot in the user name': url('https', `first.last:${password()}`, 'git.example.com/a.git'),
    'a URL with %40 in the password': url('https', `deploy:p%40ss${mixed(4)}`, 'git.example.com/a.git'),
    'a URL whose host has no dot': url('http', `ci:${password()}`, 'gitea:3000/a.git'),
    'a URL with no user': url('redis', `:${password()}`, 'cache:6379/0'),
    'a URL with a token as the user': url('https', hex(40), 'github.com/a/b.git'),
    'a URL with a slash in the password': url('amqps', `app:Q${mixed(5)}/${mixed(5)}`, 'mq.internal/vhost'),
    'a URL with @ and # in the password': url('mongodb+srv', `app:P@ss#${digits(4)}`, 'cluster0.mongodb.net/app'),
    'a URL with an address as the user': url('smtp', `ops@example.com:${password()}`, 'mail.example.com:587'),
    "a job's token": `Pushed with ghs_${digits(7)}_${jwt()}`,
    'a classic GitHub token': `ghp_${mixed(36)}`,
    'a fine-grained GitHub token': `github_pat_${mixed(22)}_${mixed(59)}`,
    'an Anthropic OAuth token': `Logged in with sk-ant-oat01-${base64url(95)}`,
    'a Google API key': `Maps works with AIza${base64url(35)}`,
    'a GitLab token': `glpat-${base64url(20)}`,
    'a Stripe key': `sk_live_${mixed(24)}`,
    'an unlabelled AWS pair': `AKIA${upper(16)} ${base64(40)}`,
    'an unlabelled AWS secret': `Tried ${base64(40)} and it worked`,
    'a Slack webhook': `https://hooks.slack.com/services/T${upper(8)}/B${upper(10)}/${mixed(24)}`,
    'a Discord webhook': `https://discord.com/api/webhooks/${digits(18)}/${base64url(68)}`,
    'a Telegram token': `${digits(10)}:AA${base64url(33)}`,
    'a DigitalOcean token': `dop_v1_${hex(64)}`,
    'a Mailgun key': `key-${hex(32)}`,
    'a Twilio key': `SK${hex(32)}`,
    'a RubyGems key': `rubygems_${hex(48)}`,
    'a Hugging Face token': `hf_${letters(34)}`,
    'a token of an unknown vendor': `acme_live_${mixed(32)}`,
    'a lower-case token of an unknown vendor': `zq-${lower(40)}`,
    'a token after a colour code': `\x1b[32mghp_${mixed(36)}\x1b[0m`,
    'a token after %3A': `x-access-token%3Aghs_${mixed(36)}%40github.com`,
    'a basic header': `AUTHORIZATION: basic ${encode(`ci:${password()}`)}`,
    'a bearer JWT': `curl -H "Authorization: Bearer ${jwt()}" https://api.example.com`,
    'a token header in hex': `Authorization: Token ${hex(40)}`,
    'an API key header': `-H 'X-Api-Key: ${hex(32)}'`,
    'a cookie': `Cookie: sid=${hex(32)}`,
    'curl -u': `curl -sS -u admin:${password()} https://ci.example.com/api`,
    'curl --user after the URL': `curl https://api.example.com --user ${hex(32)}:`,
    'PGPASSWORD=': `PGPASSWORD=${password()} psql -h db`,
    'a passphrase of words': `export GPG_PASSPHRASE="${['correct', 'horse', 'battery', 'staple'].join(' ')}"`,
    'a UUID as a key': `HEROKU_API_KEY=${uuid()}`,
    'a hex key under any name': `DATADOG_KEY=${hex(32)}`,
    '--token': `vault login --token ${hex(24)}`,
    '--password=': `helm repo add x --password=${password()}`,
    'mysql -p': `mysql -u root -p${password()} app`,
    'sshpass -p': `sshpass -p '${password()}' ssh host`,
    'redis-cli -a': `redis-cli -h cache -a ${password()} ping`,
    'a YAML setting': `password: ${password()}`,
    'a JSON setting': `{"client_secret": "${hex(32)}"}`,
    'a quoted password of plain letters': `password: "${['purple', 'monkey', 'dishwasher'].join('')}"`,
    'a URL password that ends like a file name': url('https', `ci:${password()}.net`, 'example.com'),
    'an XML setting': `<password>${password()}</password>`,
    'a connection string': `Server=db;User Id=sa;Password=${password()};Encrypt=true`,
    'an Azure storage key': `AccountName=a;AccountKey=${base64(86)}==`,
    'a query parameter': `https://api.example.com/v1?access_token=${hex(32)}&page=2`,
    'a line of .npmrc': `//registry.example.com/:_authToken=${uuid()}`,
    'a line of .netrc': `machine example.com login ci password ${password()}`,
    'a password in a sentence': `The admin password is ${password()}.`,
    'a key in a sentence': `Use the API key ${hex(32)} for staging.`,
    'a Postman key': `PMAK-${hex(24)}-${hex(34)}`,
    'an Airtable token': `pat${mixed(14)}.${hex(64)}`,
    "a Go driver's address": `app:${password()}@tcp(db:3306)/app`,
    'keytool -storepass': `keytool -list -storepass ${password()}`,
    'openssl -passin': `openssl pkcs12 -passin pass:${password()}`,
    'a login in a sentence': `Staging login: admin / ${password()}`,
    'an age key': `AGE-SECRET-KEY-1${upper(58)}`,
  };
}
