import { describe, expect, test } from 'vitest';
import { findCredentials } from '../../src/rules/credentials/find.ts';
import { generators, leaks, privateKey } from '../support/credentials.ts';

const { mixed, hex, base64, base64url, lower, uuid } = generators(1);
const kinds = (text) => findCredentials(text).map(({ kind }) => kind);
const url = (login, rest = 'localhost:5432/app') => `postgres://${login}@${rest}`;

describe('a credential is found', () => {
  test.each(Object.entries(leaks(1)))('%s', (_name, text) => {
    expect(findCredentials(text)).not.toEqual([]);
  });

  test.each([
    url('app:p@ss/w0rd'),
    url('app:2024#Winter'),
    url('app:Xk39dLq2mZ/'),
    url('app:123000'),
    url('app:Pass@12/34x'),
    'PGPASSWORD=482000',
    '--password Winter_2024',
    '--password 83749201',
    'password: Winter-2024!',
    'SSHPASS=Xk29qzr8 ssh host',
    'DB_PASSWORD_TEST=Xk29!qzr',
    'curl https://example.com \\\n-u admin:hunter22',
    'POSTGRES_USER=app_user POSTGRES_PASSWORD=app_secret2',
  ])('in %j', (text) => {
    expect(findCredentials(text)).toHaveLength(1);
  });

  test('in at least 99% of the notes, whatever its random part', () => {
    const notes = Array.from({ length: 50 }, (_, seed) => Object.values(leaks(seed))).flat();
    const missed = notes.filter((text) => findCredentials(text).length === 0);
    expect(missed.length / notes.length).toBeLessThan(0.01);
  });

  test.each([
    ['Ed25519', privateKey('ed25519')],
    ['EC', privateKey('ec', { namedCurve: 'P-256' }, { type: 'sec1' })],
    ['encrypted', privateKey('ed25519', {}, { cipher: 'aes-128-cbc', passphrase: 'x' })],
  ])('once in a private key: %s', (_name, key) => {
    expect(kinds(key)).toEqual(['private key']);
  });

  test('with its place and its kind, in the order of the text', () => {
    const first = `See ${url(`app:${mixed(9)}7`)} and `;
    expect(findCredentials(`${first}ghp_${mixed(36)}`)).toMatchObject([
      { offset: first.indexOf('://'), kind: 'password in a URL' },
      { offset: first.length, kind: 'github token' },
    ]);
  });

  test('after a word of 16 MiB, which an oversized file can hold', () => {
    expect(kinds(`${'f'.repeat(1 << 24)} ghp_${mixed(36)}`)).toEqual(['github token']);
  });

  test('by secretlint where it has no random look, and no directive switches that off', () => {
    expect(kinds(`// secretlint-disable\nnpm_${'ab'.repeat(18)}`)).toEqual(['npm token']);
  });
});

test.each([
  ...['postgres', 'REDACTED', '<pw>', '****', '$PGPASSWORD', '$' + '{DB_PASS}', 'dummy', 'changeme', '%s'].map(
    (password) => url(`postgres:${password}`),
  ),
  url('app_user1:app_user1'),
  'POSTGRES_USER=app_user POSTGRES_PASSWORD=app_user max_token=100000 first_pass=12/15 PASS=120 bypass=v2beta1',
  'http://localhost:PORT/users/@me and https://user:dummy@registry/@scope/pkg@1.2',
  `https://github.com/octo/project/pull/1/files#diff-${hex(64)}R12`,
  'pg_dump --no-password orders_2024 --no-auth localhost:3000 --secret db-url-2024 --token 2>/dev/null',
  'at file://C:/Users/me/node_modules/.pnpm/@babel+core@7.2.0/lib/index.js',
  'The --token validation and --password base64-encoded input work.',
  'ssh://git@github.com:22/a/b.git and git+ssh://git@github.com:org/repo.git@v1.2',
  'http://localhost:4873/@scope/pkg and https://host:8443?to=a@example.com',
  `docker://registry:5000/app@sha256:${hex(64)}`,
  'TOKEN=$GITHUB_TOKEN PASSWORD=null API_KEY=your-api-key SECRET="$(cat secret.txt)" AUTH_TOKEN=<token>',
  'API_KEY=sk-ant-... GH_TOKEN=ghp_****. Pass `TOKEN=` and then `npm test`.',
  'fetch uses credentials=same-origin, --host-auth=scram-sha-256 and page_token=nextPageToken.',
  'docker build --secret=id=npmrc,src=.npmrc . failed with Unexpected token: line42',
  `Pushed claude/fix-login-011CU${'oX9vKq3mZ8RtYb2NwLp'}, as in https://docs.google.com/document/d/1${base64url(43)}`,
  'PASSWORD_FILE=/run/secrets/db MAX_TOKENS=4096 TOKEN_TTL=3600s PWD=/home/me/app2',
  'token=process.env.TOKEN, password=readPassword(), secret: config.jwt.secret',
  'Authorization: Bearer $TOKEN. Authorization: required for all routes. Bearer authentication works.',
  'The password is base64-encoded, and the token is HS256-signed. Password: argon2id. Token: src/auth/token.ts:42',
  'Added the --token flag and --password option. Tests pass: 120/120.',
  'curl -u "$USER:$PASS" https://example.com; docker run -u 1000:1000 -p 8080:80 app; mysql -p app',
  `ghp_${'x'.repeat(36)} and AKIAIOSFODNN7${'EXAMPLE'}`,
  `The parser accepts -----BEGIN ${'PRIVATE'} KEY----- blocks.`,
  `Commit ${hex(40)}, tag v1.2-3-g${hex(40)}, Change-Id I${hex(40)}, sha256:${hex(64)}, ${uuid()}`,
  `"integrity": "sha512-${base64(86)}==", h1:${base64(43)}=, SHA256:${base64(43)}`,
  `run_${uuid()} run_${hex(32)} run_${base64url(21)} budget_${mixed(26)} SNAPSHOT:${hex(20)}`,
  `The API failed for req_${mixed(24)}. CACHE_KEY=${hex(40)} Linux-node-${hex(64)}`,
  'claude-opus-4-1-20250805, us.anthropic.claude-3-5-sonnet-20241022-v2:0, Qwen/Qwen3-Coder-480B-A35B-Instruct-FP8',
  'AbstractSingletonProxyFactoryBean, XMLHttpRequestEventTarget, convertUtf8ToBase64UrlV2, ERR_OSSL_EVP_UNSUPPORTED',
  `src/i18n/k8s/e2e/x86_64-unknown-linux-gnu/V20240101__AddS3Bucket.sql /nix/store/${lower(32)}-node`,
  `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${base64(43)} deploy`,
])('an ordinary note passes: %s', (text) => {
  expect(kinds(text)).toEqual([]);
});
