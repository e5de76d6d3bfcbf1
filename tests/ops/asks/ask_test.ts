import assert from "node:assert/strict";
import { answer } from "../../../src/ops/asks/answer.ts";
import { ask } from "../../../src/ops/asks/ask.ts";
import { listAsks } from "../../../src/ops/asks/list.ts";
import type { Store } from "../../../src/store/store.ts";
import { withStore, type World } from "../../support/store.ts";
import { until } from "../../support/until.ts";
import { contextFor } from "../remote_caller.ts";

/** An ask starts a daemon unless something listens on the socket, and these tests need none. */
function withServedSocket(body: (store: Store, world: World) => Promise<void>): Promise<void> {
  return withStore(async (store, world) => {
    const listener = Deno.listen({ transport: "unix", path: contextFor(store, world).socket.path });
    await body(store, world).finally(() => listener.close());
  });
}

Deno.test("a caller that waits gets the answer as its result", () =>
  withServedSocket(async (store, world) => {
    const context = contextFor(store, world);
    const asking = ask(context, { text: "may I?", as: "ada", wait: 600_000 });
    const { seq } = await until(async () => (await listAsks(context))[0], "the ask");
    await answer(context, { seq, text: "yes", as: "bob" });
    assert.equal((await asking).answer?.body, "yes");
  }));

Deno.test("a cancelled wait leaves the ask open, with nobody waiting", () =>
  withServedSocket(async (store, world) => {
    const cancel = new AbortController();
    const context = contextFor(store, world, { signal: cancel.signal });
    const asking = ask(context, { text: "may I?", as: "ada", wait: 600_000 });
    assert.ok((await until(async () => (await listAsks(context))[0], "the ask")).waiting);
    cancel.abort(new Error("hung up"));
    await assert.rejects(asking, /hung up/);
    assert.deepEqual((await listAsks(context)).map(({ body, waiting }) => [body, waiting]), [["may I?", false]]);
  }));
