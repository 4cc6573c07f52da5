#!/bin/sh
# Installs stint from a release, on Linux, macOS or WSL.
#
#   sh install.sh SOURCE
#
# SOURCE is a directory or a URL that holds checksums.txt and the archives.
# The binary goes in BINDIR, by default PREFIX/bin, and the manual pages and
# completions in PREFIX/share. PREFIX is by default ~/.local.
set -eu

fail() {
	printf 'install.sh: %s\n' "$*" >&2
	exit 1
}

platform() {
	case $(uname -s) in
	Linux) os=linux ;;
	Darwin) os=darwin ;;
	*) fail "there is no archive for $(uname -s); on Windows use install.ps1" ;;
	esac
	case $(uname -m) in
	x86_64 | amd64) echo "${os}_amd64" ;;
	aarch64 | arm64) echo "${os}_arm64" ;;
	*) fail "there is no archive for $(uname -m); build stint from source" ;;
	esac
}

# The checksums come the same way as the archive, so plain HTTP is only for loopback.
fetch() {
	case $source in
	https://*) curl --fail --silent --show-error --location --proto '=https' --output "$work/$1" "$source/$1" ;;
	*://*@*) fail "a release must come over https" ;;
	http://127.0.0.1:* | http://localhost:*) curl --fail --silent --show-error --output "$work/$1" "$source/$1" ;;
	*://*) fail "a release must come over https" ;;
	*) cp -- "$source/$1" "$work/$1" ;;
	esac || fail "cannot get $1 from $source"
}

sha256() {
	if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$1" | cut -d ' ' -f 1
}

# put MODE FILE PATH replaces by a rename, so a stint that is running is not disturbed.
put() {
	mkdir -p "$(dirname "$3")"
	cp "$2" "$3.new$$"
	chmod "$1" "$3.new$$"
	mv -f "$3.new$$" "$3"
}

# All of it is in a function, so a download of this script that is cut short runs nothing.
main() {
	[ $# -eq 1 ] || fail "give the directory or URL that holds checksums.txt and the archives: sh install.sh SOURCE"
	source=${1%/}
	prefix=${PREFIX:-$HOME/.local}
	bindir=${BINDIR:-$prefix/bin}
	platform=$(platform)
	mkdir -p "$bindir"
	work=$(mktemp -d "$bindir/.stint-install.XXXXXX") # /tmp may not let a program run
	trap 'rm -rf "$work"' EXIT
	trap 'exit 1' HUP INT TERM

	fetch checksums.txt
	entry=$(tr -d '\r' <"$work/checksums.txt" | grep -E "^[0-9a-f]{64} [ *]stint_[0-9A-Za-z.+-]+_$platform\.tar\.gz\$" | tail -n 1)
	[ -n "$entry" ] || fail "checksums.txt lists no archive for $platform"
	archive=stint_${entry#*stint_}
	fetch "$archive"
	[ "$(sha256 "$work/$archive")" = "${entry%% *}" ] || fail "$archive does not have the checksum that checksums.txt gives; nothing was installed"
	tar -x -z -f "$work/$archive" -C "$work"
	"$work/stint" version >/dev/null || fail "the binary in $archive does not run here; nothing was installed"

	put 755 "$work/stint" "$bindir/stint"
	mkdir -p "$prefix/share/man/man1"
	cp "$work"/man/*.1 "$prefix/share/man/man1"
	put 644 "$work/completions/stint.bash" "$prefix/share/bash-completion/completions/stint"
	put 644 "$work/completions/_stint" "$prefix/share/zsh/site-functions/_stint"
	put 644 "$work/completions/stint.fish" "$prefix/share/fish/vendor_completions.d/stint.fish"

	echo "Installed $bindir/stint from $archive."
	case :$PATH: in *:"$bindir":*) ;; *) echo "Add $bindir to your PATH." ;; esac
	command -v git >/dev/null || echo "stint also needs git."
}

main "$@"
