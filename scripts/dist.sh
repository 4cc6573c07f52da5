#!/bin/sh
# Cross-compiles all six targets into archives in dist/, and publishes nothing.
# With STINT_RELEASES it also writes the Homebrew and Scoop manifests, which need a URL.
set -eu
cd "$(dirname "$0")/.."

skip=publish
[ -n "${STINT_RELEASES:-}" ] || skip=$skip,homebrew,scoop
"${GORELEASER:-goreleaser}" release --snapshot --clean --skip "$skip" "$@"

for os in linux darwin windows; do
	for arch in amd64 arm64; do
		grep -q "_${os}_$arch\." dist/checksums.txt || { echo "dist.sh: there is no archive for $os/$arch" >&2; exit 1; }
	done
done
