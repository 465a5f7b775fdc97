/** The repository's log of pushes, in the shape of `activity` in GitHub's OpenAPI description, and its clock. */
export class Activity {
  /** Oldest first. */
  entries = [];
  /** How many of a branch's newest entries are not shown yet. */
  lag = 0;
  #tips = new Map();
  #ticks = 0;

  constructor(repo) {
    this.repo = repo;
  }

  /** Notes each branch that has moved since the last call as one push. */
  record() {
    const lines = this.repo.git('for-each-ref', '--format=%(refname) %(objectname)', 'refs/heads').split('\n');
    const tips = new Map(lines.map((line) => line.split(' ')));
    for (const ref of new Set([...tips.keys(), ...this.#tips.keys()])) {
      const [before, after] = [this.#tips.get(ref), tips.get(ref)];
      if (before !== after) this.add(ref, before, after);
    }
    this.#tips = tips;
  }

  add(ref, before, after) {
    const zero = '0'.repeat((before ?? after).length);
    const isForward = () => this.repo.tryGit('merge-base', '--is-ancestor', before, after).code === 0;
    const kind =
      (!before && 'branch_creation') || (!after && 'branch_deletion') || (isForward() ? 'push' : 'force_push');
    const id = this.entries.length + 1;
    const moves = { before: before ?? zero, after: after ?? zero, ref };
    this.entries.push({
      id,
      node_id: `PSH_${id}`,
      ...moves,
      timestamp: this.#tick(),
      activity_type: kind,
      actor: null,
    });
  }

  /** Returns a time that is later than every push so far. */
  now() {
    this.record();
    return this.#tick();
  }

  /** Answers with one page, newest first, and a `Link` header with a cursor to the next. */
  page(query, url) {
    const all = this.entries
      .filter(({ ref }) => ref === query.get('ref'))
      .reverse()
      .slice(this.lag);
    const start = Number(query.get('after') ?? 0);
    const end = start + Math.min(100, Number(query.get('per_page') ?? 30));
    const next = new URLSearchParams({ ...Object.fromEntries(query), after: end });
    return [200, all.slice(start, end), end < all.length ? { link: `<${url}?${next}>; rel="next"` } : {}];
  }

  #tick() {
    return new Date(Date.UTC(2020, 5, 1, 0, 0, ++this.#ticks)).toISOString().replace('.000', '');
  }
}
