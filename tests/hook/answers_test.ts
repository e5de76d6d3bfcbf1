import assert from "node:assert/strict";
import { FINISHED_TURNS, pruneTurns, sweepAnswers } from "../../src/agents/answers/finished_turns.ts";
import { findResult, type ResultRequest } from "../../src/agents/answers/result.ts";
import { MAX_ANSWER, stageText } from "../../src/agents/answers/texts.ts";
import { positionOf } from "../../src/agents/registry/agent.ts";
import { applyReport, removeAgent } from "../../src/agents/registry/records.ts";
import { openRegistry } from "../../src/agents/registry/registry.ts";
import { DAY } from "../../src/platform/duration.ts";
import type { Store } from "../../src/store/store.ts";
import { withStore, type World } from "../support/store.ts";
import { inProcess } from "./rig.ts";

function agentOn(store: Store, world: World, kind = "claude") {
  const ada = inProcess(store, world, kind);
  const registry = openRegistry(store, ada.env);
  const prompt = (prompt: string, fields = {}) => ada.fire("UserPromptSubmit", { prompt, ...fields });
  const stop = (text: string, fields = {}) => ada.fire("Stop", { last_assistant_message: text, ...fields });
  return {
    ...ada,
    prompt,
    stop,
    turn: (text: string) => prompt("work").then(() => stop(text)),
    report: (fields: object) => store.transact((tx) => applyReport(tx, { id: "ada", ...fields }, registry.policy)),
    result: (request: Partial<ResultRequest> = {}) => findResult(registry, { id: "ada", ...request }),
    pieces: async () => (await store.read((reader) => reader.list({ name: "answer_text" }))).length,
  };
}

function test(name: string, body: (ada: ReturnType<typeof agentOn>, store: Store, world: World) => Promise<void>) {
  Deno.test(name, () => withStore((store, world) => body(agentOn(store, world), store, world)));
}

test("an answer comes back whole up to the limit, and is cut between characters past it", async (ada) => {
  const whole = ["\ufeff a\r\n\x1b[31m\0\n\n", "\x01".repeat(1000), "é😀\ufeff".repeat(60_000), "x".repeat(MAX_ANSWER)];
  for (const answer of whole) {
    await ada.turn(answer);
    const { text, truncated, outcome } = await ada.result();
    assert.deepEqual([text === answer, truncated, outcome], [true, false, "answered"]);
  }
  await ada.turn(`x${"😀".repeat(MAX_ANSWER / 4)}`);
  const { text, truncated, bytes } = await ada.result();
  assert.deepEqual([text === `x${"😀".repeat(MAX_ANSWER / 4 - 1)}`, truncated, bytes], [true, true, MAX_ANSWER + 1]);
});

test("an answer outlives a later turn's start, the session and the record", async (ada, store) => {
  await assert.rejects(ada.result(), { code: "not_found" });
  await ada.prompt("first");
  await assert.rejects(ada.result(), { code: "no_answer" });
  await ada.stop("one");
  await ada.prompt("second");
  assert.partialDeepStrictEqual(await ada.result(), { text: "one", prompt: "first", outdated: true });
  await ada.stop("two");
  await ada.fire("SessionEnd");
  const agent = await ada.record();
  await store.transact((tx) => removeAgent(tx, agent));
  assert.partialDeepStrictEqual(await ada.result(), { text: "two", outcome: "answered", outdated: false });
  await ada.fire("SessionStart", { session_id: "another" });
  assert.equal((await ada.result()).outdated, true);
});

test("a turn that fails, is interrupted or dies does not show the answer before it", async (ada) => {
  const ends = {
    error: () => ada.fire("StopFailure", { error: "unknown", last_assistant_message: "API Error: 400" }),
    interrupted: () => ada.report({ state: "idle", message: "interrupted" }),
    crash: () => ada.report({ state: "ended", failure: { kind: "crash" } }),
  };
  for (const [outcome, end] of Object.entries(ends)) {
    await ada.turn("fine");
    await ada.prompt("again");
    await end();
    assert.partialDeepStrictEqual(await ada.result(), { outcome, text: null });
  }
});

test("a done that is withdrawn and given back, or acknowledged, keeps its answer", async (ada) => {
  await ada.turn("fine");
  for (const state of ["working", "done", "idle"]) await ada.report({ state });
  assert.partialDeepStrictEqual(await ada.result(), { outcome: "answered", text: "fine" });
});

test("each of two senders gets the answer to its own prompt", async (ada) => {
  await ada.turn("old");
  const since = positionOf(await ada.record());
  const answers = () => Promise.all(["a", "b"].map(async (prompt) => (await ada.result({ since, prompt })).text));
  await ada.prompt("a", { prompt_id: "1" });
  await ada.prompt("b", { prompt_id: "1" });
  await assert.rejects(answers(), { code: "no_answer" });
  await ada.stop("for a", { prompt_id: "1" });
  assert.equal((await ada.record()).state, "working");
  await ada.stop("for b", { prompt_id: "2" });
  await ada.turn("for somebody else");
  assert.deepEqual(await answers(), ["for a", "for b"]);
});

test("a prompt that is read in mid-turn shares the turn's answer", async (ada) => {
  for (const prompt of ["a", "b"]) await ada.prompt(prompt, { prompt_id: "1" });
  await ada.fire("PostToolUse", { prompt_id: "1" });
  await ada.stop("for both", { prompt_id: "1" });
  await ada.turn("for somebody else");
  for (const prompt of ["a", "b"]) assert.equal((await ada.result({ prompt })).text, "for both");
});

Deno.test("the answer waits for a subagent, and neither its text nor a prompt meanwhile replaces it", () =>
  withStore(async (store, world) => {
    const ada = agentOn(store, world, "codex");
    await ada.prompt("delegate");
    await ada.fire("SubagentStart", { agent_id: "child" });
    await ada.stop("mine");
    await assert.rejects(ada.result(), { code: "no_answer" });
    await ada.turn("and this");
    await ada.fire("SubagentStop", { agent_id: "child", last_assistant_message: "the child's" });
    assert.equal((await ada.result()).text, "mine\n\nand this");
  }));

test("only the last five turns are kept, until they are pruned or expire", async (ada, store, world) => {
  for (let count = 1; count <= 7; count++) await ada.turn(`answer ${count}`);
  const stored = async () => [(await store.read((reader) => reader.list(FINISHED_TURNS))).length, await ada.pieces()];
  assert.deepEqual(await stored(), [5, 5]);
  assert.equal(await pruneTurns(store, store.now() + 1, true), 5);
  assert.equal(await pruneTurns(store, store.now() + 1), 5);
  assert.deepEqual(await stored(), [0, 0]);

  await ada.turn("kept");
  // As a hook that is killed between its two commits leaves it.
  await stageText(store, "x".repeat(MAX_ANSWER));
  world.now += 13 * DAY;
  await sweepAnswers(store);
  assert.equal((await ada.result()).text, "kept");
  world.now += 2 * DAY;
  await assert.rejects(ada.result(), { code: "not_found" });
  await sweepAnswers(store);
  assert.deepEqual(await stored(), [0, 0]);
});

test("a prompt after a silent Esc does not answer the one before it", async (ada) => {
  await ada.prompt("a", { prompt_id: "1" });
  await ada.prompt("b", { prompt_id: "2" });
  await ada.stop("for b", { prompt_id: "2" });
  assert.partialDeepStrictEqual(await ada.result({ prompt: "a" }), { outcome: "interrupted", text: null });
  assert.partialDeepStrictEqual(await ada.result(), { prompt: "b", text: "for b" });
});

test("a turn that a limit holds up counts as failed until it goes on", async (ada) => {
  await ada.turn("fine");
  await ada.prompt("again");
  await ada.report({ failure: { kind: "limit", resetsAt: 5000 } });
  assert.partialDeepStrictEqual(await ada.result(), { outcome: "limit", resets_at: 5, text: null, outdated: false });
  await ada.stop("at last");
  assert.partialDeepStrictEqual(await ada.result(), { outcome: "answered", text: "at last" });
});

test("a prompt that only begins like another is not given that one's answer", async (ada) => {
  for (const prompt of ["task 10", "task 1 again", "task 1", "task 2\n\njoined"]) {
    await ada.prompt(prompt);
    await ada.stop(`for ${prompt}`);
  }
  assert.equal((await ada.result({ prompt: "task 1" })).text, "for task 1");
  assert.equal((await ada.result({ prompt: "task 2" })).text, "for task 2\n\njoined");
});

test("a reworded prompt gets the one turn that followed it, and no guess among several", async (ada) => {
  await ada.turn("mine");
  assert.equal((await ada.result({ prompt: "read @notes" })).text, "mine");
  await ada.turn("for somebody else");
  await assert.rejects(ada.result({ prompt: "read @notes" }), { code: "no_answer" });
});

test(
  "an agent that dies before its first turn is not given the answer of the last one of its name",
  async (ada, store) => {
    await ada.turn("yesterday's");
    const earlier = await ada.record();
    await store.transact((tx) => removeAgent(tx, earlier));
    await ada.report({ state: "unknown", agent: "claude" });
    await ada.report({ failure: { kind: "crash" } });
    assert.partialDeepStrictEqual(await ada.result(), { outcome: "crash", text: null });
  },
);
