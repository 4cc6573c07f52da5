#!/bin/sh
# Installs stint from an archive, by go install and from a clone. Each must know its version, and take a plan to
# landed commits with stint run. It needs the archives of scripts/dist.sh. The other two have only what is committed.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset BINDIR

fail() {
	echo "check-install.sh: $*" >&2
	exit 1
}

# homeless COMMAND… runs it with a new, empty home.
homeless() {
	env -u XDG_CONFIG_HOME -u XDG_STATE_HOME HOME="$(mktemp -d "$work/home.XXXXXX")" "$@"
}

# tour DIR PATTERN checks the stint in DIR, whose version must match the pattern.
tour() {
	"$1/stint" version --format json >version.json
	grep -q "\"version\":\"$2\"" version.json || fail "the version is not $2: $(cat version.json)"
	homeless PATH="$1:$PATH" DEMO_PAUSE=0 sh "$checkout/scripts/demo.sh" >tour.log 2>&1 ||
		fail "the tour failed: $(cat tour.log)"
	grep -q 'Land phase 2' tour.log || fail "the tour landed nothing: $(cat tour.log)"
	echo "ok: the tour with $(cat version.json)"
}

[ -f "$checkout/dist/checksums.txt" ] || fail "there are no archives; run make dist"
export PREFIX="$work/from an archive"
sh "$checkout/install.sh" "$checkout/dist"
tour "$PREFIX/bin" "v$(sed -n 's/.* stint_\(.*\)_linux_amd64\.tar\.gz$/\1/p' "$checkout/dist/checksums.txt")"
grep -q 'claim' "$PREFIX/share/man/man1/stint-task-claim.1" || fail "there is no manual page"
bash -n "$PREFIX/share/bash-completion/completions/stint"

mkdir damaged
cp "$checkout"/dist/checksums.txt "$checkout"/dist/*.tar.gz damaged
for archive in damaged/*.tar.gz; do echo >>"$archive"; done
! PREFIX=$work/refused sh "$checkout/install.sh" damaged 2>refusal.log || fail "a damaged archive was accepted"
grep -q checksum refusal.log || fail "the refusal names no cause: $(cat refusal.log)"
[ -z "$(find refused -type f)" ] || fail "a refused install left files"
echo "ok: a damaged archive is refused"

# The module's URL leads to a repository here, which has no tag. Its dependencies come from the module cache.
module=$(go list -C "$checkout" -m)
commit=$(git -C "$checkout" rev-parse HEAD | cut -c 1-12)
go mod download -C "$checkout"
git init --quiet --bare --initial-branch=main module.git
git -C module.git fetch --quiet --no-tags "$checkout" HEAD:main
homeless GIT_ALLOW_PROTOCOL=file GIT_CONFIG_COUNT=1 \
	GIT_CONFIG_KEY_0="url.file://$work/module.git.insteadOf" GIT_CONFIG_VALUE_0="https://$module" \
	GOPRIVATE="$module" GOSUMDB=off GOPROXY="file://$(go env GOMODCACHE)/cache/download" \
	GOMODCACHE="$work/modules" GOCACHE="$(go env GOCACHE)" GOFLAGS='-modcacherw -trimpath' GOBIN="$work/by go install" \
	"$(go env GOROOT)/bin/go" install "$module/cmd/stint@latest" 2>install.log ||
	fail "go install failed: $(cat install.log)"
tour "$work/by go install" "v0\.0\.0-[0-9]*-$commit"
"$work/by go install/stint" upgrade --check 2>&1 | grep -q "go install $module/cmd/stint@latest" ||
	fail "stint upgrade does not name go install"

git clone --quiet "file://$checkout" clone
make --silent -C clone install BINDIR="$work/from a clone"
tour "$work/from a clone" 'v[0-9][^"]*'
