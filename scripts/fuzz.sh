#!/bin/sh
# Runs each fuzz target on the given number of inputs. go test takes only one target at once.
#
# A time limit would sometimes fail a sound target as it expires (go.dev/issue/75804).
# Shrinking is capped, or it takes up to a minute for each input that reaches new code.
set -eu
cd "$(dirname "$0")/.."

git grep --only-matching '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=: read -r file declaration; do
	echo "${declaration#func }"
	go test "./$(dirname "$file")" -run '^$' -fuzz "^${declaration#func }\$" -fuzztime "$1x" -fuzzminimizetime 100x
done
