name: continuation-guard
description: Validates coding agents' continuation.json sidecars, and tells when only they changed since the review.
branding:
  icon: shield
  color: green

inputs:
  github-token:
    description: The token for reading the repository and its reviews.
    default: ${{ github.token }}
  fail-on:
    description: Which errors fail the step, `any`, `changed` or `never`. The review state never fails it.
    default: any
  reviewed-ref:
    description: A full commit ID to treat as reviewed, in place of all approvals.
  tasks:
    description: Task IDs whose sidecars count as execution metadata, with commas or white space between them.
  pull-request:
    description: A pull request's number, for an event that names none, such as `workflow_dispatch`.
  review-status:
    description: "`current` or `base-update` posts the commit status. Needs `statuses: write`."
    default: "off"
  dismiss-stale:
    description: "Dismisses approvals that are out of date. Needs `pull-requests: write`."
    default: "false"
  comment:
    description: "Keeps one pull request comment up to date. Needs `pull-requests: write`."
    default: "false"
  audit:
    description: Applies the content rules to every sidecar, not only the changed ones.
    default: "false"

outputs:
  valid:
    description: "`true` when there is no error finding."
  sidecar-count:
    description: The number of sidecars.
  invalid-count:
    description: The number with status `invalid` or `error`.
  unsupported-count:
    description: The number with status `unsupported`.
  unverified-count:
    description: The number of `unverified-completion` findings.
  workspace-status:
    description: "`CURRENT`, `NEWER_CHANGES`, `DIVERGED` or `UNKNOWN`."
  review-boundary:
    description: "`CURRENT`, `NEWER_CHANGES`, `DIVERGED` or `UNKNOWN`."
  execution-metadata:
    description: "`ABSENT`, `CREATED`, `REMOVED`, `UNCHANGED`, `ADVANCED` or `UNKNOWN`."
  change-kind:
    description: "`NO_CHANGE`, `METADATA_ONLY`, `BASE_UPDATE`, `REWORK` or `UNKNOWN`."
  metadata-only:
    description: "`true` when `review-boundary` is `CURRENT` and `workspace-status` is not."
  setbacks:
    description: The number of reviewed tasks with a setback since the review.
  reviewed-sha:
    description: The commit that was compared with the head.
  reviewed-from:
    description: "`input`, `approval`, `dismissed-approval`, `base`, `previous-push` or `none`."
  report-path:
    description: A JSON file with the whole result.

runs:
  using: node24
  main: dist/action/index.js
