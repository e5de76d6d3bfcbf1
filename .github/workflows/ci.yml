name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  # Much of the suite needs Linux. These are the parts that concern macOS.
  macos:
    runs-on: macos-15
    timeout-minutes: 30
    env:
      NO_COLOR: "1"
    steps:
      - uses: actions/checkout@v4
      - run: scripts/dev test tests/macos tests/platform tests/panes/tmux
      - run: scripts/dev demo
        if: ${{ !cancelled() }}
