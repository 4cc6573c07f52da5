#!/bin/sh
# A tour of stint in a temporary repository. It needs stint on PATH.
set -eu

dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT
cd "$dir"
unset STINT_DB STINT_ACTOR STINT_PLAN
export STINT_FORMAT=table GIT_PAGER=cat

say() { printf '\n# %s\n' "$*"; }
run() {
	printf '$'
	for word; do
		case $word in *' '*) printf " '%s'" "$word" ;; *) printf ' %s' "$word" ;; esac
	done
	printf '\n'
	"$@" 2>&1
}

git init --quiet
cat >plan.json <<'JSON'
{"title": "MVP", "review_perspectives": ["security"], "phases": [
  {"title": "Schema", "tasks": [
    {"key": "db", "title": "Add tables", "scope": ["db"]},
    {"title": "Seed test data", "scope": ["fixtures"]}]},
  {"title": "API", "tasks": [{"title": "Build handlers", "scope": ["api"], "deps": ["db"]}]}]}
JSON

say "A planner imports a plan. Nothing can be claimed until its review passes."
run stint init --name demo --no-scaffold --actor you --fields name
run stint plan import plan.json --actor planner --fields phases,tasks
run stint plan submit mvp --actor planner --fields status
run stint task next --agent dev-a || true
run stint plan approve mvp --perspective security --actor auditor --fields status

say "Two agents take what is ready. A second claim on a task loses."
run stint task next --agents dev-a,dev-b --actor orchestrator --fields id,title,claimed_by
run stint task claim 1 --agent dev-c || true

say "One hands off and a reviewer approves, which frees the task that waited."
run stint task update 1 --status review --actor dev-a --fields status
run stint task approve 1 --actor reviewer --fields status
run stint task list
run stint ready

say "It is all in git, and none of it is on a branch."
run git log refs/stint --format='%h %<(12)%an %s'
