#!/bin/sh
# Says which tests of a suite this machine had to skip, since go test does so quietly.
has() { command -v "$1" >/dev/null; }

scenarios() {
	has strace || echo "Skipped the tests that inject disk faults: strace is not installed."
	PATH="${STINT_TEST_NEW_GIT:+$STINT_TEST_NEW_GIT:}$PATH" git init -h 2>&1 | grep -q ref-format ||
		echo "Skipped the reftable tests: they need git 2.45, on PATH or in the directory STINT_TEST_NEW_GIT."
	has git-lfs || echo "Skipped the test of large files: git-lfs is not installed."
	[ -n "${STINT_TEST_FORGES:-}" ] || echo "Skipped the tests with the real gitea, tea, gh and glab: make forge runs them."
}

browser() {
	[ -n "${STINT_CHROMIUM:-}" ] || has chromium || has chromium-browser || has google-chrome || has google-chrome-stable || has chrome ||
		echo "Skipped the dashboard's browser tests: Chromium is not on PATH or in STINT_CHROMIUM."
	[ -d web/node_modules/axe-core ] || echo "Skipped the dashboard's accessibility test: make web/node_modules installs axe-core."
	[ -n "${STINT_FIREFOX:-}" ] || has firefox-esr || has firefox ||
		echo "Skipped the dashboard's tests in Firefox: it is not on PATH or in STINT_FIREFOX."
}

"$1"
