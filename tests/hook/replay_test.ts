import assert from "node:assert/strict";
import { withStore } from "../support/store.ts";
import { inProcess, KINDS, recording } from "./rig.ts";

for (const kind of KINDS) {
  Deno.test(`the recorded events of ${kind} give its true state after each`, () =>
    withStore(async (store, world) => {
      const ada = inProcess(store, world, kind);
      for (const [index, [state, payload]] of recording(kind).entries()) {
        await ada.feed(payload);
        assert.equal((await ada.record()).state, state, `line ${index + 1}: ${JSON.stringify(payload)}`);
      }
    }));
}

Deno.test("a dialog's text gives way to the task, and an API error is named", () =>
  withStore(async (store, world) => {
    const ada = inProcess(store, world);
    const messages = [];
    for (const name of ["UserPromptSubmit", "PermissionRequest", "PostToolUse", "StopFailure"]) {
      await ada.fire(name, { prompt: "fix it", error: "overloaded" });
      messages.push((await ada.record()).message);
    }
    assert.deepEqual(messages, ["fix it", "awaiting approval", "fix it", "error: overloaded"]);
  }));

Deno.test("the first of many subagents of opencode does not end its parent's turn", () =>
  withStore(async (store, world) => {
    const ada = inProcess(store, world, "opencode");
    const event = (type: string, properties: unknown) => ada.feed({ hook: "event", event: { type, properties } });
    await ada.feed({ hook: "chat.message", input: { sessionID: "parent" } });
    for (let n = 0; n < 20; n++) await event("session.created", { info: { id: `child${n}`, parentID: "parent" } });
    await event("session.idle", { sessionID: "child0" });
    const { state, session } = await ada.record();
    assert.deepEqual([state, session], ["working", "parent"]);
  }));

Deno.test("a start of Copilot CLI that its first prompt has overtaken does not end the turn", () =>
  withStore(async (store, world) => {
    const ada = inProcess(store, world, "copilot");
    await ada.fire("UserPromptSubmit", { prompt: "fix it" });
    await ada.fire("SessionStart", { source: "new" });
    assert.partialDeepStrictEqual(await ada.record(), { state: "working", message: "fix it" });
  }));
