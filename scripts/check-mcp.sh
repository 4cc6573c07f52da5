#!/bin/sh
# Takes a plan from import to close with a client on the TypeScript SDK.
# It needs Node.js, npm, and stint on PATH.
set -eu
scripts=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset STINT_DB STINT_ACTOR STINT_PLAN STINT_FORMAT

npm install --silent --no-audit --no-fund --ignore-scripts --prefix . @modelcontextprotocol/sdk@1
cp "$scripts/mcp-client.mjs" .

git init --quiet project
git -C project config user.name tester
git -C project config user.email tester@example.com
git -C project commit --quiet --allow-empty --message start
stint init --path project --no-scaffold >/dev/null
node mcp-client.mjs "$work/project"
