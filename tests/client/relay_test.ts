import assert from "node:assert/strict";
import { readPolicy } from "../../src/agents/registry/policy.ts";
import { openRegistry } from "../../src/agents/registry/registry.ts";
import { socketAddress } from "../../src/client/address.ts";
import { RELAYED_VARIABLES } from "../../src/client/relay.ts";
import { handleHook } from "../hook/handle.ts";
import { KINDS, recording } from "../hook/rig.ts";
import { withStore } from "../support/store.ts";

// These pace the daemon's chores, and say where its programs are.
const DAEMONS_OWN = /_(BLOCKED_REEMIT|PRUNE_INTERVAL)$|^(PATH|HERDR_BIN_PATH)$/;
const PLACES = [{}, { TMUX: "/none/tmux,1,0", TMUX_PANE: "%1" }, { TMUX_PANE: "%1", HERDR_PANE_ID: "w1:p1" }];

Deno.test("every variable that a hook reads of its caller is relayed", async () => {
  const read = new Set<string>();
  for (const [index, kind] of KINDS.entries()) {
    await withStore(async (store, world) => {
      const env = new Proxy({ ...world.env, PATH: "/none", ...PLACES[index % PLACES.length] }, {
        get: (target, name) => (read.add(String(name)), Reflect.get(target, name)),
      });
      const caller = { env, cwd: world.env.HOME, pid: 1, processes: () => [], signal: new AbortController().signal };
      const bus = { ...openRegistry(store, env), policy: readPolicy(env), socket: socketAddress(env) };
      for (const [, payload] of recording(kind)) {
        await handleHook({ ...bus, caller, warn: () => {} }, { payload, kind });
      }
    });
  }
  assert.ok(read.has("MUXBUS_ID") && read.has("CLAUDE_JOB_DIR"));
  assert.deepEqual([...read].filter((name) => !RELAYED_VARIABLES.includes(name) && !DAEMONS_OWN.test(name)), []);
});
