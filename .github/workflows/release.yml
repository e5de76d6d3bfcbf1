name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: .ci/run
      - name: Build all four archives
        run: scripts/dev release --all
      # The file is there only if the tag names the version in the source.
      - name: Install the archive for this machine
        run: scripts/install --prefix "$RUNNER_TEMP/try" "dist/release/muxbus-${GITHUB_REF_NAME#v}-linux-x64.tar.gz"
      - name: Publish
        run: gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
