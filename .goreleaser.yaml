# scripts/dist.sh runs this. STINT_RELEASES is the URL of a releases page, such as
# https://github.com/OWNER/stint/releases. Without it a binary cannot upgrade itself.
version: 2
project_name: stint

env:
  - CGO_ENABLED=0
  - STINT_RELEASES={{ envOrDefault "STINT_RELEASES" "" }}
  - SOURCE_DATE_EPOCH={{ if gt .CommitTimestamp 0 }}{{ .CommitTimestamp }}{{ end }}

before:
  hooks:
    - rm -rf .tools/manuals
    - go run -trimpath ./internal/dev/manuals .tools/manuals

builds:
  - main: ./cmd/stint
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    mod_timestamp: "{{ .CommitTimestamp }}"
    ldflags:
      - -s -w
      - -X github.com/stint/stint/internal/buildinfo.Version=v{{ .Version }}
      - -X github.com/stint/stint/internal/buildinfo.Commit={{ .ShortCommit }}
      - -X github.com/stint/stint/internal/buildinfo.Source={{ with .Env.STINT_RELEASES }}{{ . }}/latest/download{{ end }}

# stint upgrade and the install scripts rely on these two names.
archives:
  - name_template: stint_{{ .Version }}_{{ .Os }}_{{ .Arch }}
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README*
      - { src: .tools/manuals/man/*, dst: man }
      - { src: .tools/manuals/completions/*, dst: completions }

checksum:
  name_template: checksums.txt

release:
  prerelease: auto
  extra_files:
    - glob: install.sh
    - glob: install.ps1

changelog:
  disable: true

# The manifests are only written to dist/, to be copied into a tap and a bucket.
homebrew_casks:
  - description: Project manager for fleets of coding agents, stored in git
    homepage: '{{ trimsuffix .Env.STINT_RELEASES "/releases" }}'
    url:
      template: "{{ .Env.STINT_RELEASES }}/download/{{ .Tag }}/{{ .ArtifactName }}"
    repository: { name: homebrew-tap }
    skip_upload: true
    manpages: [man/stint.1]
    completions:
      bash: completions/stint.bash
      zsh: completions/_stint
      fish: completions/stint.fish

scoops:
  - description: Project manager for fleets of coding agents, stored in git
    homepage: '{{ trimsuffix .Env.STINT_RELEASES "/releases" }}'
    url_template: "{{ .Env.STINT_RELEASES }}/download/{{ .Tag }}/{{ .ArtifactName }}"
    repository: { name: scoop-bucket }
    skip_upload: true
    license: MIT
    depends: [git]
