#!/bin/bash
# The step of action.yml that proves a change. It finds the base, fetches what a shallow checkout lacks, and turns
# the verdict into the step's result.
set -euo pipefail

refuse() {
  echo "::error title=harness-verify::$1"
  exit 2
}
has() { git rev-parse --verify --quiet --end-of-options "$1^{commit}" >/dev/null; }
is_shallow() { [[ $(git rev-parse --is-shallow-repository) == true ]]; }
fetch() {
  git fetch --quiet --no-tags --no-recurse-submodules "$@" ||
    refuse "The base could not be fetched. Check its name, or give actions/checkout fetch-depth: 0."
}

[[ $HK_CHANGE == true ]] || refuse "change must be true or false. To name a base, use the input base."
[[ $HK_PROVE =~ ^(true|false)$ ]] || refuse "prove must be true or false."
[[ $HK_ON_LOOK =~ ^(fail|pass)$ ]] || refuse "on-look must be fail or pass."
[[ $GITHUB_EVENT_NAME != pull_request_target ]] ||
  refuse "The proof runs the pull request's code, so it must not have the secrets of pull_request_target. Use pull_request."

cd -- "$HK_WORKSPACE"
head=$(git rev-parse HEAD)
base=${HK_BASE:-$HK_EVENT_BASE}
[[ $base ]] || refuse "This event has no pull request. Name what to compare with in the input base."

if [[ ! $HK_BASE && $GITHUB_EVENT_NAME == pull_request && $head == "$GITHUB_SHA" ]]; then
  # This is GitHub's merge of the pull request. Its first parent can be newer than the base that the event names.
  has "$head^1" || fetch --depth=2 origin "$head"
  base=$(git rev-parse "$head^1")
else
  if is_shallow; then fetch --unshallow origin "$head"; fi
  if ! has "$base"; then
    fetch --end-of-options origin "${base#origin/}"
    base=$(git rev-parse FETCH_HEAD)
  fi
fi

# With --rev, files that earlier steps left in the checkout are no part of the change.
arguments=("--change=$base" "--rev=$head" --format=github)
if [[ $HK_TEST ]]; then arguments+=("--test=$HK_TEST"); fi
if [[ $HK_REPORT ]]; then arguments+=("--report=$HK_REPORT"); fi
if [[ $HK_PROVE == true ]]; then arguments+=(--prove); fi

status=0
harness-verify "${arguments[@]}" --workspace . || status=$?
verdicts=([0]=holds [1]=fails [3]=look)
echo "verdict=${verdicts[status]:-}" >>"$GITHUB_OUTPUT"
if [[ $status == 3 && $HK_ON_LOOK == pass ]]; then exit 0; fi
exit "$status"
