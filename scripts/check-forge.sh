#!/bin/sh
# Takes a plan through a pull request on a real Gitea, and with the real gh and glab on a fake host, all on loopback.
# STINT_TEST_FORGES is a directory with gitea, tea, gh and glab. Without it they are installed from conda-forge.
set -eu

if [ -z "${STINT_TEST_FORGES:-}" ]; then
	prefix=${STINT_CI_TOOLS:-$HOME/.cache/stint-ci}/forges
	STINT_TEST_FORGES=$prefix/bin
	[ -x "$prefix/bin/gitea" ] ||
		micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge gitea=1.25 'tea>=0.12' gh glab >/dev/null
fi
export STINT_TEST_FORGES
go test ./cmd/stint -count=1 -run '^TestForge'
