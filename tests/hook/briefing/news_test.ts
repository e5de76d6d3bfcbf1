import assert from "node:assert/strict";
import { BUDGET } from "../../../src/hook/briefing/briefing.ts";
import { createThread } from "../../../src/threads/lifecycle.ts";
import { event, mention, newsTest } from "./rig.ts";

newsTest("a flood of events gives the newest within the budget, and counts the rest", async (ada, store) => {
  for (let n = 1; n <= 60; n++) await event(store, `change ${n} ${"x".repeat(100)}`);
  const { text } = (await ada.fire("PostToolUse"))!;
  const shown = [...text.matchAll(/"change (\d+)/g)].map(([, n]) => Number(n));
  assert.ok(text.length <= BUDGET && shown.length > 5, text);
  assert.deepEqual(shown, shown.map((_, index) => 61 - shown.length + index));
  assert.match(text, new RegExp(`\nLeft out: ${60 - shown.length} earlier events\\.`));
  assert.equal(await ada.fire("PostToolUse"), undefined);
});

newsTest(
  "mentions that do not fit come at later calls, each once and in order, then the events",
  async (ada, store) => {
    await event(store, "item 9");
    for (let n = 1; n <= 8; n++) await mention(store, `item ${n} ${"x".repeat(n === 4 ? 30_000 : 500)}`);
    const texts = [];
    for (let reply; (reply = await ada.fire("PostToolUse"));) texts.push(reply.text);
    assert.ok(texts.every((text) => text.length <= BUDGET));
    assert.deepEqual([...texts.join().matchAll(/"item (\d)/g)].map(([, n]) => n).join(""), "123456789");
    assert.match(texts[0]!, /Left out: \d more mentions, to come next/);
    assert.match(texts.join(), /the rest of 1 long message/);
  },
);

newsTest("its own events and those of other threads are no news", async (ada, store) => {
  await event(store, "heard");
  assert.match((await ada.fire("PostToolUse"))!.text, /heard/);
  await store.transact((tx) => createThread(tx, "other", ""));
  await event(store, "elsewhere", { thread: "other" });
  assert.equal(await ada.fire("PostToolUse"), undefined);
  await event(store, "mine", { name: "ada" });
  assert.equal(await ada.fire("PostToolUse"), undefined);
});

newsTest("a tool event with nothing new reads no more as history grows", async (ada, store) => {
  const cost = async () => {
    await ada.fire("PostToolUse");
    const before = store.keysRead;
    await ada.fire("PostToolUse");
    return store.keysRead - before;
  };
  const atFirst = await cost();
  for (let n = 0; n < 20; n++) await event(store, "change");
  assert.equal(await cost(), atFirst);
});

newsTest("a mention continues an ending turn once, and an event alone does not", async (ada, store) => {
  await event(store, "change");
  assert.equal(await ada.fire("Stop"), undefined);
  await mention(store, "first");
  assert.equal((await ada.fire("Stop"))!.type, "continue");
  assert.equal((await ada.record()).state, "working");
  await mention(store, "second");
  assert.equal(await ada.fire("Stop", { stop_hook_active: true }), undefined);
  assert.equal((await ada.record()).state, "done");
  assert.match((await ada.fire("UserPromptSubmit", { prompt: "go" }))!.text, /"second"/);
});

newsTest("a person's prompt in a continued turn is a new turn", async (ada, store) => {
  await mention(store, "hello");
  await ada.fire("Stop");
  await ada.fire("UserPromptSubmit", { prompt: "something else" });
  assert.equal((await ada.record()).turn?.prompt, "something else");
});

newsTest("the news that Gemini CLI hands back as a prompt is no new turn", async (ada, store) => {
  await ada.fire("BeforeAgent", { prompt: "the task" });
  await mention(store, "hello");
  await ada.fire("BeforeAgent", { prompt: (await ada.fire("AfterAgent"))!.text });
  const { turn, message } = await ada.record();
  assert.deepEqual([turn?.prompt, message], ["the task", "the task"]);
}, "gemini");

newsTest("news waits while an unmarked subagent of Gemini CLI runs", async (ada, store) => {
  await ada.fire("BeforeTool", { tool_name: "invoke_agent" });
  await mention(store, "hello");
  assert.equal(await ada.fire("AfterTool", { tool_name: "read_file" }), undefined);
  assert.match((await ada.fire("AfterTool", { tool_name: "invoke_agent" }))!.text, /"hello"/);
}, "gemini");

newsTest("the primer comes again after a compaction, and names the thread that a variable chose", async (ada) => {
  Object.assign(ada.env, { MUXBUS_THREAD: "release" });
  assert.match((await ada.fire("SessionStart", { source: "compact" }))!.text, /Name: ada\. Thread: release\./);
});
