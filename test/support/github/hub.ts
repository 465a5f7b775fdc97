import { ACTION, start } from '../process.ts';
import { Activity } from './activity.ts';
import { readOutcome, runnerEnvironment } from './runner.ts';
import { REPOSITORY, serve } from './server.ts';

const commit = (oid) => (oid ? { oid, id: `C_${oid}` } : null);

/** A pull request on the stand-in. Whatever happens to it happens after the commits that the test has made so far. */
class Pull {
  number = 7;
  state = 'OPEN';
  headBranch = 'feature';
  headRepository = REPOSITORY;
  baseBranch = 'main';
  reviews = [];
  events = [];
  comments = [];
  hub = this;

  review(login, state, { at = this.hub.tip(this.headBranch), canPush = true, ...fields } = {}) {
    const review = {
      id: `PRR_${this.reviews.length}`,
      fullDatabaseId: String(3_000_000_000 + this.reviews.length),
      state,
      submittedAt: state === 'PENDING' ? null : this.hub.activity.now(),
      author: login && { __typename: 'User', login },
      authorCanPushToRepository: canPush,
      commit: commit(at),
      ...fields,
    };
    this.reviews.push(review);
    return review;
  }

  approve(login, options) {
    return this.review(login, 'APPROVED', options);
  }

  event(__typename, fields) {
    this.events.push({ __typename, createdAt: this.hub.activity.now(), ...fields });
  }

  forcePushed(before, after = this.hub.tip(this.headBranch)) {
    this.event('HeadRefForcePushedEvent', { beforeCommit: commit(before), afterCommit: commit(after) });
  }

  dismiss(review, { byPush = false, message } = {}) {
    const pullRequestCommit = byPush ? { id: 'PRC_1' } : null;
    this.event('ReviewDismissedEvent', { review, previousReviewState: review.state, pullRequestCommit });
    Object.assign(review, { state: 'DISMISSED', message });
  }

  comment(body, viewerDidAuthor = false) {
    this.comments.push({ fullDatabaseId: String(4_000_000_000 + this.comments.length), body, viewerDidAuthor });
    return this.comments.at(-1);
  }

  pullPayload() {
    const head = { sha: this.hub.tip(this.headBranch), ref: this.headBranch, repo: { full_name: this.headRepository } };
    return {
      pull_request: {
        number: this.number,
        state: this.state === 'OPEN' ? 'open' : 'closed',
        head,
        base: { ref: this.baseBranch, sha: this.hub.tip(this.baseBranch) },
      },
    };
  }
}

/** A stand-in for GitHub: one repository, served from a test's own. It is also that repository's first pull request. */
export class Hub extends Pull {
  pulls = [this];
  statuses = [];
  requests = [];
  /** As for a fork or Dependabot. */
  isReadOnly = false;
  /** Sees each request first, and returns true if it has dealt with it. */
  fault = undefined;

  static async serving(repo) {
    const hub = new Hub();
    hub.repo = repo;
    hub.activity = new Activity(repo);
    hub.server = await serve(hub);
    hub.url = `http://127.0.0.1:${hub.server.address().port}`;
    return hub;
  }

  openPull(fields) {
    const pull = Object.assign(new Pull(), { hub: this, number: this.pulls.length + 7, ...fields });
    this.pulls.push(pull);
    return pull;
  }

  close() {
    this.server.closeAllConnections();
    this.server.close();
  }

  tip(branch) {
    return this.repo.tryGit('rev-parse', '--verify', '--quiet', `refs/heads/${branch}`).stdout.trim() || null;
  }

  /** The newest status of the pull request's head. */
  get status() {
    return this.statuses.findLast(({ sha }) => sha === this.tip(this.headBranch));
  }

  /** The three GitHub URLs, all on this stand-in. */
  get urls() {
    return {
      GITHUB_SERVER_URL: this.url,
      GITHUB_API_URL: `${this.url}/api/v3`,
      GITHUB_GRAPHQL_URL: `${this.url}/api/graphql`,
      GITHUB_REPOSITORY: REPOSITORY,
    };
  }

  /** Runs the built action as the runner does. */
  async run(
    inputs = {},
    { event = 'pull_request', payload = this.pullPayload(), env, cwd, node = [process.execPath] } = {},
  ) {
    this.activity.record();
    const runner = runnerEnvironment({ inputs, event, payload, cwd });
    const [command, ...first] = node;
    const options = { cwd: runner.GITHUB_WORKSPACE, env: { ...runner, ...env, ...this.urls } };
    return readOutcome(await start(command, [...first, ACTION], options), runner);
  }
}
