#!/bin/sh
# Runs each fuzz target for the given time. go test takes only one at once.
set -eu
cd "$(dirname "$0")/.."

git grep --only-matching '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=: read -r file declaration; do
	echo "${declaration#func }"
	go test "./$(dirname "$file")" -run '^$' -fuzz "^${declaration#func }\$" -fuzztime "$1"
done
