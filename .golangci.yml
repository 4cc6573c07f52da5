version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gochecknoinits
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    depguard:
      rules:
        plumbing:
          list-mode: lax
          files: ["**/internal/lib/**", "!$test"]
          deny: &module
            - pkg: github.com/stint/stint/
              desc: imports run down the table in CONTRIBUTING.md
          allow:
            - github.com/stint/stint/internal/lib/
        gitstore:
          list-mode: lax
          files: ["**/gitstore/**", "!$test"]
          deny: *module
          allow:
            - github.com/stint/stint/internal/lib/
            - github.com/stint/stint/gitstore/
        records:
          list-mode: lax
          files: ["**/workflow/remedy/*", "**/workflow/record/*", "**/workflow/event/*", "!$test"]
          deny: *module
          allow:
            - github.com/stint/stint/internal/lib/
            - github.com/stint/stint/gitstore$
            - github.com/stint/stint/workflow/remedy
            - github.com/stint/stint/workflow/record
        state:
          list-mode: lax
          files: ["**/workflow/internal/state/*", "!$test"]
          deny: *module
          allow:
            - github.com/stint/stint/internal/lib/
            - github.com/stint/stint/gitstore$
            - github.com/stint/stint/workflow/remedy
            - github.com/stint/stint/workflow/record
            - github.com/stint/stint/workflow/event
        decisions:
          list-mode: lax
          files: ["**/workflow/judge/*", "**/workflow/schedule/*", "!$test"]
          deny: *module
          allow:
            - github.com/stint/stint/internal/lib/
            - github.com/stint/stint/gitstore$
            - github.com/stint/stint/workflow/remedy
            - github.com/stint/stint/workflow/record
            - github.com/stint/stint/workflow/internal/state
            - github.com/stint/stint/workflow/judge
        rules:
          list-mode: lax
          files: ["**/workflow/*.go", "**/workflow/internal/merge/*", "**/workflow/internal/rollup/*", "!$test"]
          deny: *module
          allow:
            - github.com/stint/stint/internal/lib/
            - github.com/stint/stint/gitstore$
            - github.com/stint/stint/workflow/remedy
            - github.com/stint/stint/workflow/record
            - github.com/stint/stint/workflow/event
            - github.com/stint/stint/workflow/internal/
            - github.com/stint/stint/workflow/judge
            - github.com/stint/stint/workflow/schedule
        workflow:
          list-mode: lax
          files: ["**/workflow/**", "!$test"]
          deny: *module
          allow:
            - github.com/stint/stint/internal/lib/
            - github.com/stint/stint/gitstore$
            - github.com/stint/stint/workflow
        land-parts:
          list-mode: lax
          files: ["**/land/checkout/*", "**/land/shell/*", "**/land/worktree/*", "!$test"]
          deny: *module
          allow:
            - github.com/stint/stint/internal/lib/
            - github.com/stint/stint/gitstore$
            - github.com/stint/stint/workflow/remedy
            - github.com/stint/stint/workflow/record
            - github.com/stint/stint/land/
        land:
          list-mode: lax
          files: ["**/land/*.go", "!$test"]
          deny: *module
          allow:
            - github.com/stint/stint/internal/lib/
            - github.com/stint/stint/gitstore$
            - github.com/stint/stint/workflow
            - github.com/stint/stint/land/
        run-parts:
          list-mode: lax
          files: ["**/internal/run/steps/*", "**/internal/run/client/*", "!$test"]
          deny: *module
          allow:
            - github.com/stint/stint/internal/lib/
            - github.com/stint/stint/workflow
        below-commands:
          list-mode: lax
          files: ["**/internal/run/**", "**/scaffold/**", "**/internal/doctor/*", "**/internal/render/**", "!$test"]
          deny:
            - pkg: github.com/stint/stint/internal/command
            - pkg: github.com/stint/stint/internal/cli
            - pkg: github.com/stint/stint/internal/mcpserver
            - pkg: github.com/stint/stint/web
            - pkg: github.com/stint/stint/internal/app
            - pkg: github.com/stint/stint/internal/dev
        framework:
          list-mode: lax
          files: ["**/internal/command/*.go", "!$test"]
          deny:
            - pkg: github.com/stint/stint/internal/command/
        commands:
          list-mode: lax
          files: ["**/internal/command/**", "!$test"]
          deny:
            - pkg: github.com/stint/stint/internal/cli
            - pkg: github.com/stint/stint/internal/mcpserver
            - pkg: github.com/stint/stint/web
            - pkg: github.com/stint/stint/internal/app
            - pkg: github.com/stint/stint/internal/dev
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable:
    - gofmt
