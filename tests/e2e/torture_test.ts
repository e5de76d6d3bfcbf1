import assert from "node:assert/strict";
import { join } from "node:path";
import { entriesOf, type Entry, readHistory } from "../../scripts/torture/checker/history.ts";
import { judge } from "../../scripts/torture/checker/verdict.ts";
import { e2e, TARGET, until } from "../support/e2e.ts";
import { leavesNothing, processesOf, startTrial } from "../support/trial.ts";

const skip = TARGET !== "binary" && "the torture run is for the binary";

/** Each changes a sound history as one fault in muxbus would. */
const FAULTS: [kind: string, detail: RegExp, plant: (history: Entry[]) => void][] = [
  ["overlapping holders", /both held/, (history) => {
    for (const { grant } of entriesOf(history, "claim")) {
      Object.assign(grant ?? {}, { lasted: true, usedUntil: Infinity });
    }
  }],
  ["overlapping holders", /while it is held by/, (history) => {
    for (const claim of entriesOf(history, "claim")) claim.capacity = 1;
    for (const message of entriesOf(history, "message")) if (message.kind === "release") message.seq += 1e6;
  }],
  ["falling token", /got token 0 after/, (history) => {
    entriesOf(history, "claim").flatMap(({ grant }) => grant ?? []).sort((a, b) => b.token - a.token)[0]!.token = 0;
  }],
  ["lost or doubled message", /is lost/, (history) => history.splice(history.indexOf(acknowledged(history)), 1)],
  ["lost or doubled message", /is doubled/, (history) => history.push({ ...acknowledged(history), seq: 1e6 })],
  ["lost or doubled mention", /is doubled, by hook and hook/, (history) => {
    history.push(entriesOf(history, "hook").find(({ marks }) => marks.length > 0)!);
  }],
  ["lost or doubled mention", /for typed is lost/, (history) => {
    entriesOf(history, "rest").at(-1)!.typed.typed = [];
  }],
  ["jumped queue", /was served before/, (history) => {
    for (const message of entriesOf(history, "message")) if (message.kind === "claim") message.seq *= -1;
  }],
  ["missed wake", /still slept/, (history) => {
    const wait = entriesOf(history, "wait").find(({ outcome }) => outcome === "woken")!;
    Object.assign(wait, { outcome: "asleep", end: wait.end + 600_000 });
  }],
  ["missed wake", /missed a brief state/, (history) => {
    entriesOf(history, "wait").find(({ saw }) => saw)!.saw![0]! += 4;
  }],
];

function acknowledged(history: Entry[]) {
  const { seq } = entriesOf(history, "post").find((post) => post.seq !== undefined)!;
  return entriesOf(history, "message").find((message) => message.seq === seq)!;
}

e2e("a short torture run finds no violation, and would have found each fault", async (bus) => {
  const path = join(bus.root, "history.jsonl");
  const run = startTrial(bus, "torture", "--seconds", "10", "--history", path);
  assert.equal((await run.closed).code, 0, String(run));
  assert.match(run.stdout, /\ntorture: [1-9]\d* operations, [1-9]\d* kills, [1-9]\d* stops, 0 violations\n$/);
  await leavesNothing(run);

  for (const [kind, detail, plant] of FAULTS) {
    const history = readHistory(path);
    plant(history);
    const { violations } = judge(history);
    assert.ok(violations.some((found) => found.kind === kind && detail.test(found.detail)), `${kind}: ${detail}`);
  }

  const history = readHistory(path);
  await Deno.writeTextFile(path, `${JSON.stringify(acknowledged(history))}\n`, { append: true });
  const doubled = await startTrial(bus, "torture", "--check", path).closed;
  assert.equal(doubled.code, 1);
  assert.match(doubled.stdout, /^lost or doubled message: .*\ntorture: .*, 1 violations\n$/m);

  const withoutWaits = history.filter(({ type }) => type !== "wait");
  await Deno.writeTextFile(path, withoutWaits.map((entry) => JSON.stringify(entry)).join("\n"));
  const empty = await startTrial(bus, "torture", "--check", path).closed;
  assert.equal(empty.code, 1);
  assert.match(empty.stdout, /proves too little, since it has no wakes by cli.*\ntorture: .*, 0 violations\n$/);
}, { skip, deadlineMs: 300_000 });

e2e("Ctrl-C ends a torture run with all its processes", async (bus) => {
  const path = join(bus.root, "history.jsonl");
  const run = startTrial(bus, "torture", "--seconds", "100", "--history", path);
  await until(() => entriesOf(readHistory(path), "kill").length > 0, () => `a kill from ${run}`);
  const root = run.stdout.match(/ in (\S+)$/m)![1]!;
  const atWork = processesOf(root);
  run.killGroup("SIGINT");
  assert.equal((await run.closed).code, 130, String(run));
  assert.ok(atWork.length >= 4 || Deno.build.os !== "linux", "the tmux server and three panes, at the least");
  await leavesNothing(run);
}, { skip });
