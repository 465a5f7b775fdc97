# shellcheck shell=sh
# continuation-guard's Git hooks. Git is asked first whether a record is involved, so most commits and
# pushes never start Node. Nothing here writes anything.
#
# The scripts in the package's hooks folder set guard_hook and guard_cli, and source this file.
# An installed hook calls it as: continuation-guard.sh HOOK RUNNER FILE ARGUMENTS...
# "RUNNER FILE" is the user's own part of that hook. It goes first, since it may change what is staged.

if [ "${0##*/}" = continuation-guard.sh ]; then
  guard_hook=$1 guard_runner=$2 guard_own=$3 guard_cli=
  shift 3
else
  guard_own=
fi

updates=
if [ "$guard_hook" = pre-push ]; then updates=$(cat); fi

with_updates() {
  if [ "$guard_hook" != pre-push ]; then
    "$@"
  elif [ -n "$updates" ]; then
    printf '%s\n' "$updates" | "$@"
  else
    "$@" </dev/null
  fi
}

if [ -n "$guard_own" ]; then
  # This lets the hook past our block, even if it starts itself again, but no hook of another Git command.
  export CONTINUATION_GUARD_INNER="$PWD $guard_hook $*"
  # shellcheck disable=SC2086 # the runner is "command" or "sh -e"
  with_updates $guard_runner "$guard_own" "$@" || exit
  unset CONTINUATION_GUARD_INNER
fi

unset GIT_LITERAL_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS
export GIT_NO_REPLACE_OBJECTS=1

git_on_records() {
  # A wildcard does not look into the folders of a sparse index.
  git -c index.sparse=false "$@" -- ':/*.wep/*' ':/*.wep' ':(top,icase)*continuation.json' ':/.continuation-guard.json' \
    ':/*.embraion/state/*' ':/*.claude-tdd-pro/agent-continuations/*'
}

# Succeeds if no commit between a pushed tip and what the remote has touches a record.
push_is_unrelated() {
  # The pre-commit framework keeps stdin to itself.
  [ -z "${PRE_COMMIT_REMOTE_NAME-}" ] || return 1
  while read -r line; do
    old=${line##* } line=${line% * *}
    new=${line##* }
    case $new in *[!0]*) ;; *) continue ;; esac
    range=$new
    for base in "$old" "refs/remotes/$1/HEAD" "refs/remotes/$1/main" "refs/remotes/$1/master"; do
      if git cat-file -e "$base^{commit}" 2>/dev/null; then
        range=$base...$new
        break
      fi
    done
    found=$(git_on_records rev-list -1 --full-history "$range" 2>/dev/null) && [ -z "$found" ] || return 1
  done
}

# A failing Git command counts as "involved", and Node then names the cause.
if [ "$guard_hook" = pre-push ]; then
  with_updates push_is_unrelated "${1-origin}" && exit 0
else
  git_on_records diff --cached --quiet --no-renames --no-relative --no-ext-diff --no-textconv \
    --ignore-submodules=none 2>/dev/null && exit 0
fi

refuse() {
  echo "continuation-guard: A record is involved and cannot be checked: $1" >&2
  exit 2
}

if [ -z "$guard_cli" ]; then
  # A dependency at the top or beside husky's folder, or else the copy that install made.
  for package in node_modules/continuation-guard "${0%/*}/../node_modules/continuation-guard" \
    .git/continuation-guard/package "${0%/*}/continuation-guard/package"; do
    guard_cli=$package/dist/cli/index.js
    [ ! -f "$guard_cli" ] || break
  done
  [ -f "$guard_cli" ] || guard_cli=$(git rev-parse --git-common-dir)/continuation-guard/package/dist/cli/index.js
fi
[ -f "$guard_cli" ] || refuse "the tool is not installed in this clone. Run npm install, or continuation-guard install."

node=$(git config continuation-guard.node) || node=node
command -v "$node" >/dev/null 2>&1 ||
  refuse "$node is not on this program's PATH. In a terminal, run: git config continuation-guard.node \"\$(command -v node)\""

with_updates "$node" "$guard_cli" hook "$guard_hook" "$@"
