import assert from "node:assert/strict";
import { unlessStalled } from "../../src/hook/stall.ts";
import { sleep } from "../../src/platform/timers.ts";
import { e2e, type Sandbox } from "../support/e2e.ts";
import { withStore } from "../support/store.ts";

const STORE = import.meta.resolve("../../src/store/store.ts");

/** Waits for work that outlasts a hook's patience, while another process has the writer's turn and does `then`. */
function behindWriter(bus: Sandbox, then: string) {
  return withStore(async (store, { env }) => {
    const script = `import { openStore } from "${STORE}";
      await openStore(${JSON.stringify(env)}, { deadlineMs: 600_000 }).transact(() => {
        console.log("held"); ${then}; return new Promise(() => {});
      });`;
    await bus.start([Deno.execPath(), "eval", "--no-config", "--unstable-kv", script]).waitFor("held");
    return await unlessStalled(store, async (stalled) => {
      await sleep(then ? 60_000 : 5000, stalled);
      stalled.throwIfAborted();
      return "done";
    });
  });
}

e2e("a hook waits on behind a writer that is only slow", async (bus) => {
  assert.equal(await behindWriter(bus, ""), "done");
});

e2e("a hook gives up behind a writer that is stopped", async (bus) => {
  await assert.rejects(behindWriter(bus, 'Deno.kill(Deno.pid, "SIGSTOP")'), /nobody gets through/);
});
