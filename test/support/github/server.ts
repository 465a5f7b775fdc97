import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { ENV, GIT } from '../process.ts';
import { execute } from './graphql.ts';
import { answer } from './rest.ts';

export const TOKEN = 'stand-in-token-0123456789';
export const BASIC = Buffer.from(`x-access-token:${TOKEN}`).toString('base64');
export const REPOSITORY = 'octo/project';
/** The token can read this fork's activity, and no other fork's. */
export const PUBLIC_FORK = 'public/project';

export function reply(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

function serveGit(hub, request, response, url, body) {
  const backend = spawn(GIT, ['-c', 'uploadpack.allowFilter', '-c', 'uploadpack.allowAnySHA1InWant', 'http-backend'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {
      ...ENV,
      GIT_PROJECT_ROOT: hub.repo.at('.git'),
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: request.headers['git-protocol'] ?? '',
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'] ?? '',
      CONTENT_TYPE: request.headers['content-type'] ?? '',
      REQUEST_METHOD: request.method,
      PATH_INFO: url.pathname.slice(REPOSITORY.length + 1),
      QUERY_STRING: url.search.slice(1),
    },
  });
  backend.stdin.on('error', () => {}).end(body);
  let head = Buffer.alloc(0);
  backend.stdout.on('end', () => response.end());
  backend.stdout.on('data', (piece) => {
    if (response.headersSent) return response.write(piece);
    head = Buffer.concat([head, piece]);
    const end = head.indexOf('\r\n\r\n');
    if (end < 0) return;
    const { Status, ...headers } = Object.fromEntries(
      String(head.subarray(0, end))
        .split('\r\n')
        .map((line) => line.split(': ')),
    );
    response.writeHead(Number.parseInt(Status ?? '200', 10), headers).write(head.subarray(end + 4));
  });
}

/** Serves a hub on loopback, with Enterprise Server's layout of URLs. */
export async function serve(hub) {
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, 'http://127.0.0.1');
    const body = await buffer(request);
    const seen = {
      method: request.method,
      url: request.url,
      path: decodeURIComponent(url.pathname),
      body: String(body),
    };
    hub.requests.push(seen);
    if (await hub.fault?.(seen, response)) return;

    const isApi = seen.path.startsWith('/api/');
    const credentials = request.headersDistinct.authorization ?? [];
    if (credentials.length > 1) return reply(response, 400, { message: 'Duplicate header: "Authorization"' });
    if (credentials[0] !== (isApi ? `token ${TOKEN}` : `Basic ${BASIC}`))
      return reply(response, 401, { message: 'Bad credentials' });

    if (!isApi) return serveGit(hub, request, response, url, body);
    const data = body.length > 0 ? JSON.parse(seen.body) : undefined;
    if (seen.path === '/api/graphql') return reply(response, 200, await execute(hub, data));
    const path = seen.path
      .replace(`/api/v3/repos/${REPOSITORY}`, '')
      .replace(`/api/v3/repos/${PUBLIC_FORK}/activity`, '/activity');
    reply(response, ...answer(hub, request.method, path, url.searchParams, data));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  server.unref();
  return server;
}
