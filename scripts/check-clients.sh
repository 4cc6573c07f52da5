#!/bin/sh
# Installs the real agent clients from npm. Each checks stint's scaffold as far as it
# can with no login, and then works for `stint run` against a scripted model on loopback.
#
# Usage: check-clients.sh PLUGINS, with stint, Go and Node 22 on PATH. PLUGINS is what
# `make plugins` wrote. CLIENTS names a directory to keep the install in.
set -eu

plugins=$(cd "${1:?name the directory that make plugins wrote}" && pwd)
[ "$(node -p 'parseInt(process.versions.node)')" -ge 22 ] || { echo "the clients need Node 22 or later" >&2; exit 1; }
source=$(cd "$(dirname "$0")/.." && pwd)
work=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$work"' EXIT
clients=${CLIENTS:-$work/clients}
home=$work/home project=$work/project out=$work/out failed=0

[ -d "$clients/node_modules/opencode-ai" ] ||
	npm install --prefix "$clients" --silent --no-audit --no-fund \
		@anthropic-ai/claude-code @openai/codex @google/gemini-cli @github/copilot opencode-ai
clients=$(cd "$clients" && pwd)

# Where the system allows it, the clients also get no network.
offline=
if unshare --map-root-user --net true 2>/dev/null; then offline='unshare --map-root-user --net'; fi

# run starts a program with none of the caller's settings or keys.
run() {
	$offline env -i HOME="$home" PATH="$clients/node_modules/.bin:$PATH" NO_COLOR=1 \
		DISABLE_TELEMETRY=1 DISABLE_AUTOUPDATER=1 CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 \
		COPILOT_AUTO_UPDATE=false COPILOT_OFFLINE=true GEMINI_CLI_TRUST_WORKSPACE=true "$@"
}

# ask keeps what a client prints, for says and never to look at.
ask() { run "$@" </dev/null >"$out" 2>&1 || echo "exit status $?" >>"$out"; }

verdict() {
	if [ "$1" = ok ]; then echo "  ok    $2"; else echo "  FAIL  $2" && sed 's/^/        /' "$out" | tail -20 && failed=1; fi
}

# says WHAT TEXT… passes if the last answer has every text.
says() {
	what=$1 result=ok
	shift
	for text; do grep -qF -- "$text" "$out" || result=; done
	verdict "$result" "$what"
}

# never WHAT PATTERN passes if nothing in the last answer matches.
never() { if grep -qiE -- "$2" "$out"; then verdict "" "$1"; else verdict ok "$1"; fi; }

# start gives a client a new project with only its own scaffold.
start() {
	echo "$1: $(run "$1" --version 2>/dev/null | head -1)"
	cd "$work" && rm -rf "$project" && mkdir "$project" && cd "$project"
	run stint init --target "$1" >/dev/null
}

agents='stint-planner stint-plan-reviewer stint-developer stint-tester stint-reviewer'
skills='stint-execution stint-planning stint-plan-reviewing stint-developing stint-reviewing stint-testing stint-documenting stint-tailor project-architecture'
touchpoints='st-spec st-plan st-work st-board st-ask st-debug st-quick st-rework st-pr-resolve'

# These turn off telemetry and update checks, and give the answers that a person gives on first opening the project.
mkdir -p "$home/.claude" "$home/.codex" "$home/.gemini" "$home/.copilot"
echo "{\"projects\":{\"$project\":{\"hasTrustDialogAccepted\":true}}}" >"$home/.claude.json"
echo '{"enabledMcpjsonServers":["stint"]}' >"$home/.claude/settings.json"
printf 'check_for_update_on_startup = false\n[analytics]\nenabled = false\n[projects."%s"]\ntrust_level = "trusted"\n' "$project" >"$home/.codex/config.toml"
echo '{"general":{"enableAutoUpdate":false,"enableAutoUpdateNotification":false},"privacy":{"usageStatisticsEnabled":false}}' >"$home/.gemini/settings.json"
echo "{\"trustedFolders\":[\"$project\"]}" >"$home/.copilot/config.json"

start claude
ask claude plugin validate --strict .claude
says 'agents and skills are valid' 'Validation passed'
ask claude mcp list
says 'it connects to the MCP server' 'stint mcp - ✔ Connected'
ask sh -c "claude --init-only --debug-file '$work/log' && cat '$work/log'"
says 'it loads the skills and touchpoints' 'project: 19'
says 'it runs the start hook' '[stint prime] finished with status 0' 'stint tracks the work'
ask claude plugin validate --strict "$plugins/claude"
says 'the plugin is valid' 'Validation passed'
ask claude --plugin-dir "$plugins/claude" plugin details stint
says 'it loads the plugin' 'Skills (19)' 'Agents (5)' 'Hooks (1)' 'MCP servers (1)'

start codex
ask codex debug prompt-input hello
says 'the guide, agents and skills reach the prompt' 'Working with stint' $agents $skills
never 'the touchpoints wait for a person' 'st-[a-z-]+/SKILL.md'
ask codex mcp list --json
says 'it reads the MCP entry' '"name": "stint"' '"enabled": true' STINT_DB
ask sh -c '(printf "%s\n" "$@" && sleep 5) | codex app-server' sh \
	'{"id":1,"method":"initialize","params":{"clientInfo":{"name":"check","version":"0"}}}' '{"method":"initialized"}' \
	"{\"id\":2,\"method\":\"hooks/list\",\"params\":{\"cwds\":[\"$project\"]}}"
says 'it reads the start hook' '"eventName":"sessionStart"' '"command":"stint prime"' '"errors":[]'
for call in 'task claim 1 --actor dev' 'task link add 1 --changed' 'plan import --file plan.json' 'issue open --task 1'; do
	ask codex execpolicy check --rules .codex/rules/stint.rules -- stint $call
	says "the rules allow $call" '"decision":"allow"'
done
for call in 'task verify 1' 'phase land 1' 'plan close mvp' 'trust' 'config set trust all' 'worktree setup x' 'upgrade' 'mcp' '--actor dev task verify 1'; do
	ask codex execpolicy check --rules .codex/rules/stint.rules -- stint $call
	says "no rule matches $call" '"matchedRules":[]'
done

start gemini
ask gemini mcp list
says 'it connects to the MCP server' 'stint mcp (stdio) - Connected'
ask gemini skills list
says 'it loads the skills' $skills
never 'it finds no fault in the agents or the settings' 'loading error|validation failed|invalid (configuration|hook)'
run stint uninstall >/dev/null
ask gemini extensions validate "$plugins/gemini"
says 'the extension is valid' 'successfully validated'
ask gemini extensions link "$plugins/gemini" --consent
ask gemini extensions list
says 'it loads the extension' GEMINI.md 'MCP servers:' $skills
never "it finds no fault in the extension's agents" 'error|validation failed'

start copilot
ask copilot instruction list
says 'it reads the guide' AGENTS.md
ask copilot skill list
says 'it loads the skills and touchpoints' $skills $touchpoints
ask copilot mcp get stint
says 'it reads the MCP entry' 'Status: Enabled' 'Command: stint mcp'

# The tests of stint run need loopback, which a new network namespace has only once it is set up.
loopback() {
	if [ -n "$offline" ] && $offline ip link set lo up 2>/dev/null; then
		$offline sh -c 'ip link set lo up && exec "$@"' sh "$@"
	else
		"$@"
	fi
}

echo "MCP calls, permissions and stint run, also with opencode $(run opencode --version 2>/dev/null | head -1)"
for package in internal/run/client cmd/stint; do
	cd "$source/$package"
	go test -c -tags clients -o "$work/tests" .
	if loopback env STINT_TEST_CLIENTS="$clients/node_modules/.bin" "$work/tests" \
		-test.run '^TestAReal(Client|Codex)' -test.parallel 4 -test.timeout 30m >"$out" 2>&1; then
		verdict ok "$package"
	else
		echo "  FAIL  $package" && sed 's/^/        /' "$out" && failed=1
	fi
done

cat <<'END'
Not checked, since they need a login or a real model, or the client is not on npm:
  every client  what a model does with the prompts
  codex         running the hook
  gemini        the commands, and running the hook
  copilot       the agents, the hook, and VS Code
  cursor        everything
END
exit $failed
