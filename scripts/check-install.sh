#!/bin/sh
# Installs stint by both routes, and runs the tour with each, outside the checkout.
# It needs the archives of scripts/dist.sh. The clone has only what is committed.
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

tour() {
	PATH=$1:$PATH DEMO_PAUSE=0 sh "$checkout/scripts/demo.sh" >tour.log 2>&1 || fail "the tour failed: $(cat tour.log)"
	grep -q 'Land phase 2' tour.log || fail "the tour landed nothing: $(cat tour.log)"
	echo "ok: the tour with $("$1/stint" version)"
}

[ -f "$checkout/dist/checksums.txt" ] || fail "there are no archives; run make dist"
export PREFIX="$work/from an archive"
sh "$checkout/install.sh" "$checkout/dist"
tour "$PREFIX/bin"
grep -q 'claim' "$PREFIX/share/man/man1/stint-task-claim.1" || fail "there is no manual page"
bash -n "$PREFIX/share/bash-completion/completions/stint"

mkdir damaged
cp "$checkout"/dist/checksums.txt "$checkout"/dist/*.tar.gz damaged
for archive in damaged/*.tar.gz; do echo >>"$archive"; done
! PREFIX=$work/refused sh "$checkout/install.sh" damaged 2>refusal.log || fail "a damaged archive was accepted"
grep -q checksum refusal.log || fail "the refusal names no cause: $(cat refusal.log)"
[ -z "$(find refused -type f)" ] || fail "a refused install left files"
echo "ok: a damaged archive is refused"

git clone --quiet "file://$checkout" clone
make --silent -C clone install BINDIR="$work/from a clone"
tour "$work/from a clone"
