import assert from "node:assert/strict";
import { applyReport, removeAgent } from "../../../src/agents/registry/records.ts";
import { listMentions, mentionText, readMentionBody } from "../../../src/mentions/outbox.ts";
import { answer } from "../../../src/ops/asks/answer.ts";
import { ask } from "../../../src/ops/asks/ask.ts";
import { listAsks } from "../../../src/ops/asks/list.ts";
import { retract } from "../../../src/ops/threads/retract.ts";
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

Deno.test("an agent cannot answer its own ask under any name, and others' answers say what they are", () =>
  withServedSocket(async (store, world) => {
    const caller = (env = {}) => contextFor(store, world, { env });
    const [session, pane] = [{ MUXBUS_SESSION: "one" }, { CLAUDECODE: "1", TMUX: "/none,1,0", TMUX_PANE: "%1" }];
    const named = { CLAUDECODE: "1", MUXBUS_ID: "ada" };
    for (const env of [session, pane, named, { CLAUDECODE: "1", CLAUDE_PID: "4242" }]) {
      const { seq } = (await ask(caller(env), { text: "may I?", as: "x", thread: "global" })).question;
      await assert.rejects(answer(caller(env), { seq, text: "yes", as: "y" }), { code: "own_ask" });
      await assert.rejects(answer(caller(), { seq, text: "yes", as: "X" }), { code: "own_ask" });
      const other = env === pane ? { ...pane, TMUX_PANE: "%2" } : {};
      assert.equal((await answer(caller(other), { seq, text: "no", as: "y" })).answer.byAgent, env === pane);
    }
  }));

Deno.test("a withdrawn ask fails its wait, and takes no answer", () =>
  withServedSocket(async (store, world) => {
    const context = contextFor(store, world);
    const refusal = { code: "ask_withdrawn", message: /withdrawn by bob.* \(not an agent\).*: not needed/ };
    const asked = ask(context, { text: "may I?", as: "ada", wait: 600_000 });
    const asking = assert.rejects(asked, { ...refusal, hint: /no approval/ });
    const { seq } = await until(async () => (await listAsks(context))[0], "the ask");
    await retract(context, { target: seq, why: "not needed", as: "bob" });
    await asking;
    await assert.rejects(answer(context, { seq, text: "yes", as: "cy" }), refusal);
    assert.deepEqual(await listAsks(context), []);
  }));

Deno.test("an asker is told that an agent withdrew its ask, and that this approves nothing", () =>
  withServedSocket(async (store, world) => {
    const context = contextFor(store, world);
    await store.transact((tx) => applyReport(tx, { id: "ada", state: "working" }, context.policy));
    await ask(context, { text: "may I?", as: "ada" });
    const { seq } = (await listAsks(context))[0]!;
    const caller = { ...context.caller, processes: () => [], env: { ...context.caller.env, CLAUDECODE: "1" } };
    await retract({ ...context, caller }, { target: seq, why: "go ahead", as: "bob" });
    const told = await store.read(async (reader) => readMentionBody(reader, (await listMentions(reader))[0]!));
    assert.match(mentionText(told!), /bob: \(an agent, not a person\) withdrew your ask .*no approval.*: go ahead$/);
  }));

Deno.test("an ask is gone while its agent has ended or is removed, and never for a caller with no record", () =>
  withServedSocket(async (store, world) => {
    const context = contextFor(store, world);
    const report = (state: string) => store.transact((tx) => applyReport(tx, { id: "ada", state }, context.policy));
    const gone = async () => (await listAsks(context)).map((each) => each.gone);
    await report("working");
    for (const as of ["ada", "script"]) await ask(context, { text: "may I?", as });
    assert.deepEqual(await gone(), [false, false]);
    await report("ended");
    assert.deepEqual(await gone(), [true, false]);
    const resumed = await report("idle");
    assert.deepEqual(await gone(), [false, false]);
    await store.transact((tx) => removeAgent(tx, resumed));
    assert.deepEqual(await gone(), [true, false]);
  }));
