#!/bin/sh
# Shows stint run in a temporary repository, with scripted agents and no key. It needs stint on PATH.
set -eu

agent=$(cd "$(dirname "$0")" && pwd)/demo-agent.sh
dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT
mkdir "$dir/greeter"
cd "$dir/greeter"
cp "$agent" ../agent.sh
unset STINT_DB STINT_ACTOR STINT_PLAN STINT_RUN
export STINT_FORMAT=table GIT_PAGER=cat GIT_CONFIG_GLOBAL=/dev/null

say() { printf '\n# %s\n' "$*"; }
run() {
	printf '$'
	for word; do
		case $word in *' '*) printf " '%s'" "$word" ;; *) printf ' %s' "$word" ;; esac
	done
	printf '\n'
	"$@"
}

git init --quiet
git config user.name you
git config user.email you@example.com
git commit --quiet --allow-empty --message 'Start the greeter'
stint init --no-scaffold >/dev/null

say "A goal goes in. The agents are a shell script here, and one fails a gate and is rejected on the way."
run stint run --goal 'greet people, and bid them farewell' --yes --command "sh $dir/agent.sh" --fields outcome,branch

say "Each phase has landed as one reviewed commit, on a branch of its own. The checkout is as it was."
run git log --stat --format='%n%h %s' HEAD..stint/greeter
run git status --short --branch

say "The store has the proof."
run stint export proof --plan greeter
