import assert from "node:assert/strict";
import { adapterOf, MULTIPLEXERS } from "../../src/panes/adapters.ts";
import { multiplexerFor } from "../../src/panes/connect.ts";
import {
  currentPane,
  enclosingServers,
  inPopup,
  insidePane,
  paneFromId,
  paneVariables,
} from "../../src/panes/current_pane.ts";
import { samePane } from "../../src/panes/pane.ts";

const HOST = { MUXBUS_HOST: "box" };
// One pane of each multiplexer in the table.
const PANES = {
  tmux: { host: "box", mux: "tmux", socket: "/run/tmux", instance: "42", id: "%3" },
  herdr: { host: "box", mux: "herdr", socket: "/run/herdr.sock", instance: "term_1", id: "w1:pA" },
};
const envOf = (pane) => ({ ...HOST, ...paneVariables(pane, "w1", {}) });

for (const adapter of MULTIPLEXERS) {
  const pane = PANES[adapter.name];

  Deno.test(`${adapter.name}: the variables made for a pane are read back as that pane`, () => {
    const env = envOf(pane);
    assert.ok(samePane(currentPane(env), pane));
    assert.ok(samePane(paneFromId(pane.id, env), pane));
    assert.deepEqual(enclosingServers(env), [{ host: "box", mux: adapter.name, socket: pane.socket }]);
    assert.deepEqual(MULTIPLEXERS.filter(({ paneIdForm }) => paneIdForm.test(pane.id)), [adapter]);
  });

  Deno.test(`${adapter.name}: without its personal variables a process is in no pane, and all are declared`, () => {
    const { server, personal, all } = adapter.variables;
    const inherited = Object.entries(envOf(pane)).filter(([name]) => !personal.includes(name));
    assert.equal(currentPane(Object.fromEntries(inherited)), undefined);
    for (const name of [...server, ...personal, ...Object.keys(paneVariables(pane, "w1", {}))]) assert.match(name, all);
  });
}

Deno.test("a herdr pane is itself under a new id, and another tmux id is another pane", () => {
  assert.ok(samePane(PANES.herdr, { ...PANES.herdr, id: "w2:p1" }));
  assert.ok(!samePane(PANES.tmux, { ...PANES.tmux, id: "%4" }));
});

Deno.test("a nested multiplexer is under both servers", () => {
  const env = { ...envOf(PANES.herdr), ...envOf(PANES.tmux), TERM: "tmux-256color" };
  assert.deepEqual(enclosingServers(env).map(({ mux }) => mux), ["tmux", "herdr"]);
  assert.deepEqual(enclosingServers(HOST), []);
});

Deno.test("a tmux popup has a server and no pane", () => {
  const env = envOf(PANES.tmux);
  assert.deepEqual([{ ...env, TMUX_PANE: undefined }, env, HOST].map(inPopup), [true, false, false]);
});

Deno.test("a chain of processes leads into a pane through its server, or through init after a herdr handoff", () => {
  const agent = { pid: 9, command: "claude", terminal: "A", group: 9, session: 8 };
  const shell = { pid: 8, command: "bash", terminal: "A", group: 8, session: 8 };
  const under = (pid, command) => [agent, shell, { pid, command }];
  assert.deepEqual(insidePane(under(42, "tmux"), PANES.tmux), [agent, shell]);
  assert.equal(insidePane(under(43, "tmux"), PANES.tmux), undefined);
  assert.deepEqual(insidePane(under(7, "herdr"), PANES.herdr), [agent, shell]);
  assert.deepEqual(insidePane(under(1, "init"), PANES.herdr), [agent, shell]);
  assert.equal(insidePane([agent, { pid: 1, command: "init" }], PANES.herdr), undefined);
});

Deno.test("a pane of a multiplexer that is not in the table is unreachable, never gone", async () => {
  const pane = { ...PANES.tmux, mux: "other" };
  assert.equal(adapterOf(pane), undefined);
  const server = multiplexerFor(pane, HOST);
  assert.equal((await server.snapshot()).status, "unreachable");
  await assert.rejects(server.paste(pane.id, "hi"), { code: "unreachable", message: /does not know the multiplexer/ });
});
