BINDIR  ?= $(HOME)/.local/bin
VERSION ?= $(shell git describe --tags --dirty 2>/dev/null || echo dev)
COMMIT  ?= $(shell git rev-parse --short HEAD 2>/dev/null || echo unknown)

BUILDINFO := github.com/stint/stint/internal/buildinfo
LDFLAGS   := -s -w -X $(BUILDINFO).Version=$(VERSION) -X $(BUILDINFO).Commit=$(COMMIT) -X $(BUILDINFO).Source=$(SOURCE)

GOLANGCI_VERSION := 2.12.2
GOLANGCI_LINT    ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION)

ACTIONLINT_VERSION := 1.7.12
ACTIONLINT         ?= go run github.com/rhysd/actionlint/cmd/actionlint@v$(ACTIONLINT_VERSION)

# The yardstick's source and a real plan, for make bench. Both are optional.
BASELINE ?= $(wildcard ../shared/baseline)
PLAN     ?= $(wildcard ../shared/data/real-plan.json)
SUITES   ?= hot,taskwarrior

SEED   ?= 1
INPUTS ?= 100000

# How long make properties runs. It takes fresh seeds, unless STINT_PROPERTY_SEED gives the first.
FOR ?= 10m

# One set of flags for every target, so that they share compiled packages.
export CGO_ENABLED := 0
export GOFLAGS := $(GOFLAGS) -trimpath

export GORELEASER ?= goreleaser

# A directory with gitea, tea, gh and glab, for make forge. Without one it installs them.
FORGES ?=

.PHONY: build install demo test test-packages test-scripts test-scenarios test-browser test-arm64 race torture properties fuzz lint docs bench cross dist check-install check-mcp forge plugins clients

build:
	go build -ldflags '$(LDFLAGS)' -o stint ./cmd/stint

install: build
	mkdir -p '$(BINDIR)'
	install stint '$(BINDIR)/stint'

demo: build
	@PATH="$(CURDIR):$$PATH" sh scripts/demo.sh

# The tests in cmd/stint that make test runs, but for the scripts of stint run. The others are the scenarios.
QUICK := ^Test(Script|Manual|MCP|StoresOfEachFormat|OneClaimWinsARace)
RUNS  := ^TestScripts$$/^run$$

test:
	@$(MAKE) --no-print-directory --jobs=2 test-packages test-scripts

test-packages:
	STINT_TEST_NO_BROWSER=1 go test $$(go list ./... | grep -v '/cmd/stint$$')

test-scripts:
	go test ./cmd/stint -run '$(QUICK)' -skip '$(RUNS)'

test-scenarios:
	go test ./cmd/stint -run '$(RUNS)'
	go test ./cmd/stint -timeout=20m -skip '$(QUICK)'
	@sh scripts/skipped.sh scenarios

test-browser:
	go test ./web
	@sh scripts/skipped.sh browser

race:
	CGO_ENABLED=1 go test -race -timeout=30m -skip InLittleMemory ./... # the detector itself needs more

torture:
	STINT_TORTURE_KILLS=1000 STINT_TORTURE_SEED=$(SEED) go test ./cmd/stint -count=1 -timeout=1h -v -run 'TestTorture|TestAFault|TestAPowerCut|TestADamagedIndex'

properties:
	STINT_PROPERTY_FOR=$(FOR) go test ./cmd/stint -count=1 -timeout=0 -v -run TestProperty

fuzz:
	sh scripts/fuzz.sh $(INPUTS)

lint: web/node_modules
	go vet ./...
	$(GOLANGCI_LINT) run
	npm --prefix web run --silent lint
	$(ACTIONLINT)

web/node_modules: web/package-lock.json
	npm --prefix web ci --silent --ignore-scripts
	@touch $@

docs:
	go generate ./workflow/record
	go run ./internal/dev/reference

bench: build
	$(if $(BASELINE),go build -C '$(BASELINE)' -o '$(CURDIR)/.tools/baseline' .)
	go run ./internal/dev/bench -stint ./stint -keep .tools -suites '$(SUITES)' $(if $(BASELINE),-baseline .tools/baseline) $(if $(PLAN),-plan '$(PLAN)')

# Compiles and links for every system that dist does, without the time that optimising takes.
cross:
	for target in linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64; do \
		echo $$target; GOOS=$${target%/*} GOARCH=$${target#*/} go build -gcflags='all=-N -l -dwarf=false' -ldflags='-s -w' -o /dev/null ./cmd/stint || exit; \
	done

# Needs qemu-aarch64, from Debian's qemu-user. The git that the tests start is this machine's own.
test-arm64:
	GOARCH=arm64 go test -exec qemu-aarch64 -timeout=20m ./gitstore/... ./workflow/...

dist:
	sh scripts/dist.sh

check-install: dist
	sh scripts/check-install.sh

check-mcp: build
	PATH="$(CURDIR):$$PATH" sh scripts/check-mcp.sh

forge:
	STINT_TEST_FORGES='$(FORGES)' sh scripts/check-forge.sh

plugins:
	rm -rf dist/plugins
	go run ./internal/dev/genplugins -out dist/plugins $(if $(filter v%,$(VERSION)),-version '$(VERSION)')

clients: build plugins
	PATH="$(CURDIR):$$PATH" sh scripts/check-clients.sh dist/plugins
