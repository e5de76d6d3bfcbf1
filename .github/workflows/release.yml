name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: .ci/run
      - name: Build all four archives
        run: scripts/dev release --all
      - uses: actions/upload-artifact@v4
        with:
          name: built
          path: dist/release/
          if-no-files-found: error

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: macos-x64, runner: macos-15-intel }
          - { platform: macos-arm64, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: built
          path: built
      # The file is there only if the tag names the version in the source.
      - name: Install the archive and run the demo on it
        run: |
          archive="built/muxbus-${GITHUB_REF_NAME#v}-$PLATFORM.tar.gz"
          scripts/dev release:try "$archive"
          mkdir tried
          mv "$archive" "$archive.sha256" tried
      - uses: actions/upload-artifact@v4
        with:
          name: tried-${{ matrix.platform }}
          path: tried/
          if-no-files-found: error

  publish:
    needs: try
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      # Only what has run the demo: an archive whose platform has no row above is left out.
      - uses: actions/download-artifact@v4
        with:
          pattern: tried-*
          merge-multiple: true
          path: tried
      - run: gh release create "$GITHUB_REF_NAME" tried/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
