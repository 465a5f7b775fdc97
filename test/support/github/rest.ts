function compare({ repo }, [base, head], query) {
  const found = repo.tryGit('merge-base', base, head);
  if (found.code === 1) return [404, { message: `No common ancestor between ${base} and ${head}.` }];
  if (found.code !== 0) return [404, { message: 'Not Found' }];
  const lines = repo.git('rev-list', '--reverse', '--parents', `${base}..${head}`).split('\n').filter(Boolean);
  const commits = lines
    .map((line) => line.split(' '))
    .map(([sha, ...parents]) => ({ sha, parents: parents.map((sha) => ({ sha })) }));
  const size = Math.min(100, Number(query.get('per_page')));
  const start = (Number(query.get('page')) - 1) * size;
  return [
    200,
    {
      merge_base_commit: { sha: found.stdout.trim() },
      total_commits: commits.length,
      commits: commits.slice(start, start + size),
    },
  ];
}

function postStatus(hub, [sha], _query, status) {
  if (status.description.length > 140) return [422, { message: 'Description is too long' }];
  hub.statuses.push({ sha, ...status });
  return [201, status];
}

function saveComment(hub, [id], _query, { body }, method) {
  if (body.length > 65_536) return [422, { message: 'Body is too long' }];
  if (method === 'POST') return [201, hub.comment(body, true)];
  return [
    200,
    Object.assign(
      hub.comments.find(({ fullDatabaseId }) => fullDatabaseId === id),
      { body },
    ),
  ];
}

function dismiss(hub, [id], _query, { message }) {
  hub.dismiss(
    hub.reviews.find(({ fullDatabaseId }) => fullDatabaseId === id),
    { message },
  );
  return [200, {}];
}

function pullsOfBranch(hub, _, query) {
  const isNamed = ({ headRepository, headBranch }) =>
    `${headRepository.split('/')[0]}:${headBranch}` === query.get('head');
  return [200, hub.pulls.filter(isNamed).map((pull) => pull.pullPayload().pull_request)];
}

const ROUTES = [
  [/^GET \/pulls$/, pullsOfBranch],
  [
    /^GET \/pulls\/(\d+)$/,
    (hub, [id]) => [200, hub.pulls.find(({ number }) => number === Number(id)).pullPayload().pull_request],
  ],
  [
    /^GET \/activity$/,
    (hub, _, query) => hub.activity.page(query, `${hub.url}/api/v3/repos/${hub.headRepository}/activity`),
  ],
  [/^GET \/compare\/(.+)\.\.\.(.+)$/, compare],
  [/^POST \/statuses\/(\w+)$/, postStatus],
  [/^(?:POST \/issues\/\d+\/comments|PATCH \/issues\/comments\/(\d+))$/, saveComment],
  [/^PUT \/pulls\/\d+\/reviews\/(\d+)\/dismissals$/, dismiss],
];

/** Answers with a status and a body. `path` is below the repository's. */
export function answer(hub, method, path, query, body) {
  if (method !== 'GET' && hub.isReadOnly) return [403, { message: 'Resource not accessible by integration' }];
  for (const [pattern, handle] of ROUTES) {
    const match = pattern.exec(`${method} ${path}`);
    if (match) return handle(hub, match.slice(1), query, body, method);
  }
  return [404, { message: 'Not Found' }];
}
