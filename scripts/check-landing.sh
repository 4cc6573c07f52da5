#!/bin/sh
# Takes one task through a worktree and a gate to a landed commit. It needs stint on PATH.
# The gate is the same in sh and in cmd.exe, so this also runs in Git for Windows' shell.
set -eu
work=$(mktemp -d)
trap 'cd / && rm -rf "$work"' EXIT
mkdir "$work/project"
cd "$work/project"
unset STINT_DB STINT_ACTOR STINT_PLAN STINT_RUN

git init --quiet
git config user.name you
git config user.email you@example.com
git commit --quiet --allow-empty --message Start
stint init --no-scaffold
stint task create Greet
stint task next --agent dev
stint worktree setup --task 1
(
	cd ../.stint-worktrees/project/task-1
	echo hello >greeting
	stint task verify 1 --cmd 'git grep --untracked hello'
	stint task done 1 --agent dev
)
stint phase land 1
[ "$(git show HEAD:greeting)" = hello ] || { echo "check-landing.sh: the commit lacks the change" >&2; exit 1; }
echo "ok: the task has landed"
