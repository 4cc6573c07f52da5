name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
          check-latest: true
          cache: false # a release takes nothing that another run has written
      - uses: goreleaser/goreleaser-action@v7
        with:
          version: "~> 2.11.0"
          args: release --clean --skip publish
        env:
          STINT_RELEASES: ${{ github.server_url }}/${{ github.repository }}/releases
      - run: sh scripts/check-install.sh
      - name: Gather the release's files
        run: |
          mkdir "$RUNNER_TEMP/release"
          cp dist/*.tar.gz dist/*.zip dist/checksums.txt dist/homebrew/Casks/stint.rb dist/scoop/stint.json \
            install.sh install.ps1 "$RUNNER_TEMP/release"
      - uses: actions/upload-artifact@v6
        with:
          name: release
          path: ${{ runner.temp }}/release
          if-no-files-found: error

  # Only this job can write, and it runs none of the repository's code.
  publish:
    needs: [test, build]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: release
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          case $GITHUB_REF_NAME in *-*) early=true ;; *) early=false ;; esac
          gh release create "$GITHUB_REF_NAME" ./* --verify-tag --prerelease="$early" --title "$GITHUB_REF_NAME" \
            --notes "See $GITHUB_SERVER_URL/$GH_REPO/blob/$GITHUB_REF_NAME/CHANGELOG.md"
