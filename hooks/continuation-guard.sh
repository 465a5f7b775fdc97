# shellcheck shell=sh
# The functions that the scripts in this folder share. Each script asks Git first whether a record is involved,
# so most commits and pushes never start Node.

unset GIT_LITERAL_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS
export GIT_NO_REPLACE_OBJECTS=1

# Runs a Git command on the paths that can affect a check.
git_on_records() {
  # A wildcard does not look into the folders of a sparse index.
  git -c index.sparse=false "$@" -- ':/*.wep/*' ':/*.wep' ':(top,icase,glob)**/continuation.json' \
    ':/.continuation-guard.json' ':/*.embraion/state/*' ':/*.claude-tdd-pro/agent-continuations/*' 2>/dev/null
}

# Succeeds if no record is staged. If Git fails, so does this, and the tool then names the cause.
no_record_is_staged() {
  git_on_records diff --cached --quiet --no-renames --no-relative --no-ext-diff --no-textconv --ignore-submodules=none
}

refuse() {
  echo "continuation-guard: A record is involved and cannot be checked, because $1" >&2
  exit 2
}

# Replaces this shell with the tool. It uses the configured Node if that exists, and otherwise the one on the PATH.
exec_tool() {
  cli=${0%[/\\]*}/../dist/cli/index.js
  [ -f "$cli" ] || refuse "$cli is missing. Install the package again, then run continuation-guard install."
  for node in "$(git config continuation-guard.node)" node; do
    if command -v "$node" >/dev/null 2>&1; then exec "$node" "$cli" "$@"; fi
  done
  refuse "node is not on this program's PATH. In a terminal, run: git config continuation-guard.node \"\$(node -p process.execPath)\""
}
