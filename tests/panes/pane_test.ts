import assert from "node:assert/strict";
import { currentPane, paneFromId } from "../../src/panes/current_pane.ts";
import { paneKey, samePane } from "../../src/panes/pane.ts";
import { isShell } from "../../src/panes/shell.ts";

const TMUX = { MUXBUS_HOST: "box", TMUX: "/run/a,b/sock,42,0", TMUX_PANE: "%3" };
const HERDR = { MUXBUS_HOST: "box", HERDR_PANE_ID: "w1:pA", HERDR_SOCKET_PATH: "/run/herdr.sock" };

Deno.test("the environment names the pane, its server and its instance", () => {
  assert.deepEqual(currentPane(TMUX), { host: "box", mux: "tmux", socket: "/run/a,b/sock", instance: "42", id: "%3" });
  assert.equal(currentPane(HERDR)?.socket, "/run/herdr.sock");
  assert.equal(currentPane({ TMUX: TMUX.TMUX }), undefined);
});

Deno.test("a pane id alone is on the default server", () => {
  const pane = currentPane({ TMUX_PANE: "%3", TMUX_TMPDIR: "/" })!;
  assert.match(pane.socket, /^\/+tmux-\d+\/default$/);
  assert.equal(pane.instance, "");
});

Deno.test("of two nested multiplexers the inner one wins", () => {
  assert.equal(currentPane({ ...TMUX, ...HERDR, TERM: "tmux-256color" })?.mux, "tmux");
  assert.equal(currentPane({ ...TMUX, ...HERDR, TERM: "xterm-256color" })?.mux, "herdr");
});

Deno.test("a raw id is on the caller's server, and a name is no id", () => {
  assert.deepEqual(paneFromId("%7", TMUX), { ...currentPane(TMUX), id: "%7" });
  for (const text of ["builder", "%", "%7; kill-server", "main:1"]) assert.equal(paneFromId(text, TMUX), undefined);
});

Deno.test("another instance is another pane, and an unknown one may be the same", () => {
  const pane = currentPane(TMUX)!;
  assert.notEqual(paneKey(pane), paneKey({ ...pane, instance: "43" }));
  assert.ok(!samePane(pane, { ...pane, instance: "43" }));
  assert.ok(samePane(pane, { ...pane, instance: "" }));
});

Deno.test("shells are known by name, path or login name", () => {
  assert.deepEqual(["-zsh", "/bin/bash", "nu", "ssh", "claude", ""].filter(isShell), ["-zsh", "/bin/bash", "nu"]);
});
