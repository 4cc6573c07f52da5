name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  CGO_ENABLED: "0"

jobs:
  unix:
    name: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - name: Install strace, which injects disk faults
        if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq strace
      - run: make web/node_modules
      - run: make test
      - run: make --keep-going test-scenarios test-browser
      - run: make demo
        env:
          DEMO_PAUSE: "0"

  # Most tests need a POSIX shell, or delete files that are open. These packages' tests do neither.
  windows:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - run: go vet ./...
      - run: >-
          go test ./internal/buildinfo ./internal/selfupdate
          ./internal/lib/{disk,grep,jsonx,markdown,merge3,proc,text}
          ./workflow/{event,judge,record,remedy}
      - name: Take a task through its gate to a landed commit
        run: |
          go build -o "$RUNNER_TEMP/bin/" ./cmd/stint
          cd "$RUNNER_TEMP"
          PATH=$PWD/bin:$PATH sh "$GITHUB_WORKSPACE/scripts/check-landing.sh"

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - run: make lint
