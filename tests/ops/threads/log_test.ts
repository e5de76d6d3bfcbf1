import assert from "node:assert/strict";
import { readLog } from "../../../src/ops/threads/log.ts";
import { postAndDeliver } from "../../../src/ops/threads/deliver.ts";
import { withStore } from "../../support/store.ts";
import { until } from "../../support/until.ts";
import { contextFor } from "../remote_caller.ts";

Deno.test("messages stay unread if showing them fails", () =>
  withStore(async (store, world) => {
    const context = contextFor(store, world);
    await postAndDeliver(context, { kind: "note", text: "hello", as: "ada" });
    const show = () => Promise.reject(new Error("closed"));
    await assert.rejects(readLog(context, { unread: true, as: "bob", show }), /closed/);
    const unread = async () => (await readLog(context, { unread: true, as: "bob" })).map(({ body }) => body);
    assert.deepEqual([await unread(), await unread()], [["hello"], []]);
  }));

Deno.test("following shows each new message, and ends with its signal", () =>
  withStore(async (store, world) => {
    const [context, stop, shown] = [contextFor(store, world), new AbortController(), [] as string[]];
    await postAndDeliver(context, { kind: "note", text: "one", as: "ada" });
    const following = readLog(context, {
      follow: { signal: stop.signal },
      show: (messages) => void shown.push(...messages.map(({ body }) => body)),
    });
    await until(() => shown.length === 1, "the first message");
    await postAndDeliver(context, { kind: "event", text: "two", as: "ada" });
    await until(() => shown.length > 1, "the second message");
    stop.abort();
    await following;
    assert.deepEqual(shown, ["one", "two"]);
  }));
