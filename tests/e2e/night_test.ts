import assert from "node:assert/strict";
import { join } from "node:path";
import { entriesOf, type Entry, readHistory } from "../../scripts/torture/checker/history.ts";
import { judgeNight } from "../../scripts/torture/checker/night_verdict.ts";
import { e2e, TARGET } from "../support/e2e.ts";
import { leavesNothing, startTrial } from "../support/trial.ts";

const skip = (TARGET !== "binary" && "the night is for the binary") ||
  (Deno.build.os !== "linux" && "the night has only been run on Linux");

/** Each changes a sound history as one fault in muxbus would. */
const FAULTS: [kind: string, detail: RegExp, plant: (history: Entry[]) => void][] = [
  ["lost edit", /is gone, and no call took it/, (history) => {
    const { call, agent, at } = entriesOf(history, "effect")[0]!;
    history.push({ type: "effect", call, agent, at, changes: [{ file: "part0.txt", added: ["line"], removed: [] }] });
  }],
  ["needless denial", /nothing at stake/, (history) => {
    Object.assign(entriesOf(history, "call")[0]!, { action: "read", denial: "no" });
  }],
  ["stray keystroke", /its screen was: draft/, (history) => {
    for (const shown of entriesOf(history, "shown")) shown.face = "draft";
  }],
  ["lost or doubled word to the herd", /is doubled/, (history) => {
    history.push(entriesOf(history, "key").find(({ text }) => text.includes("word_"))!);
  }],
  ["ended fact not told", /did not tell it of the end/, (history) => {
    for (const hook of entriesOf(history, "event")) {
      Object.assign(hook, { end: hook.start, error: undefined });
      hook.context = hook.context?.replaceAll("no longer stand", "stand");
    }
  }],
  ["failure not notified", /of the server of tmux/, (history) => {
    history.splice(0, Infinity, ...history.filter(({ type }) => type !== "notice" && type !== "kill"));
  }],
  ["event applied twice or never", /finished" is listed/, (history) => {
    const { entries } = entriesOf(history, "morning")[0]!.report;
    entries.push(...entries, ...entries);
  }],
];

e2e("a short night finds no violation, and would have found each fault", async (bus) => {
  const path = join(bus.root, "history.jsonl");
  // The torture workload has a test of its own.
  const run = startTrial(bus, "night", "--agents", "8", "--seconds", "10", "--burst", "0", "--history", path);
  assert.equal((await run.closed).code, 0, String(run));
  assert.match(run.stdout, /\nnight: [1-9]\d* operations, [1-9]\d* kills, [1-9]\d* stops, 0 violations\n$/);
  await leavesNothing(run);

  for (const [kind, detail, plant] of FAULTS) {
    const history = readHistory(path);
    plant(history);
    const { violations } = judgeNight(history);
    assert.ok(violations.some((found) => found.kind === kind && detail.test(found.detail)), `${kind}: ${detail}`);
  }

  const withoutKeys = readHistory(path).filter(({ type }) => type !== "key");
  await Deno.writeTextFile(path, withoutKeys.map((entry) => JSON.stringify(entry)).join("\n"));
  const empty = await startTrial(bus, "night", "--check", path).closed;
  assert.equal(empty.code, 1);
  assert.match(empty.stdout, /proves too little, since it has no keys/);
}, { skip, deadlineMs: 480_000 });
