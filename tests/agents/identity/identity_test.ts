import assert from "node:assert/strict";
import { type Identity, sameHolder } from "../../../src/agents/identity/identity.ts";
import type { PaneRef } from "../../../src/panes/pane.ts";

const PANE: PaneRef = { host: "here", mux: "tmux", socket: "/s", instance: "14", id: "%0" };

function ada(pid: string, more: Partial<Identity> = {}): Identity {
  return { name: "ada", job: "", run: "", pid, ...more };
}

Deno.test("pids must agree only when both identities have one", () => {
  assert.deepEqual(["1", "2", ""].map((pid) => sameHolder(ada("1"), ada(pid))), [true, false, true]);
  assert.ok(!sameHolder(ada(""), { ...ada(""), name: "bob" }));
});

Deno.test("a pane's id on another machine, server or run of the server is another holder", () => {
  const stored = ada("%0", { pane: PANE });
  assert.ok(sameHolder(ada("%0", { pane: { ...PANE } }), stored));
  for (const other of [{ host: "there" }, { socket: "/t" }, { instance: "15" }]) {
    assert.ok(!sameHolder(ada("%0", { pane: { ...PANE, ...other } }), stored));
  }
  assert.ok(!sameHolder(ada("%0", { paneProcess: "7 100" }), ada("%0", { paneProcess: "7 200" })));
});

Deno.test("a lease that was stored without its pane belongs to any pane of that id", () => {
  assert.ok(sameHolder(ada("%0", { pane: PANE, paneProcess: "7 100" }), ada("%0")));
});

Deno.test("a renamed holder has its old name's leases, but the old name does not have the new one's", () => {
  const renamed = ada("1", { name: "bob", formerNames: ["ada"] });
  assert.ok(sameHolder(renamed, ada("1")));
  assert.ok(!sameHolder(renamed, ada("2")));
  assert.ok(!sameHolder(ada("1"), renamed));
});
