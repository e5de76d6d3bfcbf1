#!/usr/bin/env bash
# What herdr-plugin.toml runs. An installed muxbus comes first, so that the daemon is the release that agents use.
set -euo pipefail

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)
muxbus=$(PATH="$PATH:${HOME:-}/.local/bin:$root/dist" type -P muxbus) || muxbus=''

if [ "${1:-}" = build ]; then
  [ -n "$muxbus" ] || exec "$root/scripts/dev" build
  exit
fi
if [ -z "$muxbus" ]; then
  echo "muxbus is not installed; run $root/scripts/install" >&2
  exit 1
fi

case ${1:-} in
  daemon)
    # These name whichever pane has the focus, and the daemon belongs to none.
    unset HERDR_PANE_ID HERDR_TAB_ID HERDR_WORKSPACE_ID TMUX TMUX_PANE
    cd /
    # herdr does not supervise a start-up command, so the daemon gets a process group of its own and this one ends.
    set -m
    nohup "$muxbus" serve --if-needed </dev/null >/dev/null 2>&1 &
    ;;
  board) exec "$muxbus" board ;;
  # An action has no terminal, so it asks herdr for the pane.
  open) exec "${HERDR_BIN_PATH:-herdr}" plugin pane open --plugin "$HERDR_PLUGIN_ID" --entrypoint board ;;
  *) echo "name one of build, daemon, board, open" >&2 && exit 2 ;;
esac
