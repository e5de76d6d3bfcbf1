import assert from "node:assert/strict";
import type { Entry } from "../../scripts/torture/checker/history.ts";
import { LIMITS } from "../../scripts/torture/checker/night.ts";
import type { Call, Effect, Face, HookRun, Key, Morning } from "../../scripts/torture/checker/night_history.ts";
import { judgeNight } from "../../scripts/torture/checker/night_verdict.ts";

/** The kinds of violation in a history, and the names of the limits that excuse the rest. */
function found(...entries: (Entry | Entry[])[]): string[] {
  const { violations, excused } = judgeNight(entries.flat());
  const limits = Object.entries(LIMITS).filter(([, words]) => excused[words]).map(([name]) => name);
  return [...new Set(violations.map(({ kind }) => kind)), ...limits];
}

function hook(agent: string, event: string, start: number, fields: Partial<HookRun> = {}): HookRun {
  return { type: "event", id: `${agent} ${start}`, agent, session: agent, event, start, end: start + 10, ...fields };
}

function started(agent: string, at: number): Entry {
  return { type: "start", agent, session: agent, pid: 2, pane: "%1", hasShell: true, at };
}

/** A call on the file `f`, with its hooks and, unless it is denied, its effect. */
function call(
  agent: string,
  action: Call["action"],
  start: number,
  { added = [], removed = [], dirty, ...fields }: Partial<Call & Effect["changes"][0] & Pick<Effect, "dirty">> = {},
): Entry[] {
  const id = `call ${start}`;
  const judged: Entry[] = [
    hook(agent, "PreToolUse", start, { call: id }),
    { id, agent, action, file: "f", command: action, start, end: start + 10, ...fields, type: "call" },
  ];
  const changes = added.length + removed.length > 0 ? [{ file: "f", added, removed }] : [];
  const effect: Entry = { type: "effect", agent, call: id, at: start + 20, changes, dirty };
  return fields.denial ? judged : [...judged, effect, hook(agent, "PostToolUse", start + 30, { call: id })];
}

function thread(agent: string, start: number, words: string, output = {}, stderr = ""): Entry {
  const args = ["thread", ...words.split("|")];
  const stdout = JSON.stringify(output);
  return { type: "errand", id: `errand ${start}`, agent, args, start, end: start + 10, code: 0, stdout, stderr };
}

function morning(fields: Partial<Morning> = {}): Morning {
  return { type: "morning", files: {}, outbox: [], report: { from: 0, entries: [] }, ...fields };
}

const adasLine = call("ada", "edit", 0, { added: ["x"] });
const adasClaim = thread("ada", 0, "claim|path:f|--ttl|10s");
const denial = "denied";

Deno.test("a line that another agent takes out is lost, unless it came after the call was judged", () => {
  assert.deepEqual(found(adasLine, call("bob", "replace", 100, { removed: ["x"] })), ["lost edit"]);
  assert.deepEqual(found(adasLine, call("bob", "discard", 100, { removed: ["x"] })), ["lost edit"]);
  assert.deepEqual(found(adasLine, call("bob", "replace", 15, { removed: ["x"] })), ["sameMoment"]);
  assert.deepEqual(found(adasLine, call("ada", "discard", 100, { removed: ["x"] })), []);
  assert.deepEqual(found(adasLine, morning({ files: { f: [] } })), ["lost edit"]);
  assert.deepEqual(found(adasLine, morning({ files: { f: ["x"] } })), []);
});

Deno.test("of two writes at once, the one that has not ended yet is not protected from the other's agent", () => {
  const unended = adasLine.slice(0, -1);
  const loss = call("bob", "replace", 100, { removed: ["x"] });
  assert.deepEqual(found(unended, call("bob", "edit", 5), loss), ["sharedWrite"]);
  assert.deepEqual(found(adasLine, call("bob", "edit", 5), loss), ["lost edit"]);
  assert.deepEqual(found(unended, loss), ["lost edit"]);
});

Deno.test("a second try may discard only the work that the first was denied for", () => {
  const first = call("bob", "discard", 100, { denial: "run the same command again" });
  assert.deepEqual(found(adasLine, first, call("bob", "discard", 300, { removed: ["x"] })), ["secondTry"]);
  const newer = call("ada", "edit", 200, { added: ["y"] });
  assert.deepEqual(found(adasLine, first, newer, call("bob", "discard", 300, { removed: ["y"] })), ["lost edit"]);
});

Deno.test("a claimed file is kept from others, for as long as the claim stands", () => {
  assert.deepEqual(found(adasClaim, call("bob", "edit", 100)), ["lost edit"]);
  assert.deepEqual(found(adasClaim, call("bob", "edit", 100, { denial })), []);
  assert.deepEqual(found(adasClaim, call("bob", "read", 100, { denial })), ["needless denial"]);
  assert.deepEqual(found(adasClaim, call("bob", "edit", 11_000, { denial })), ["needless denial"]);
  const release = thread("ada", 50, "release|path:f");
  assert.deepEqual(found(adasClaim, release, call("bob", "edit", 100, { denial })), ["needless denial"]);
  assert.deepEqual(found(adasClaim, call("ada", "edit", 100, { denial })), ["needless denial"]);
  assert.deepEqual(found(adasClaim, started("ada", 50), call("ada", "edit", 100, { denial })), ["formerLife"]);
});

Deno.test("a denial is needless once the work has been read, committed or, for a sweep, finished", () => {
  const cases: [Call["action"], Entry | Entry[]][] = [
    ["replace", call("bob", "read", 100)],
    ["discard", call("ada", "other", 100, { dirty: [] })],
    ["sweep", hook("ada", "Stop", 100)],
  ];
  for (const [action, remedy] of cases) {
    assert.deepEqual(found(adasLine, call("bob", action, 200, { denial })), [], action);
    assert.deepEqual(found(adasLine, remedy, call("bob", action, 200, { denial })), ["needless denial"], action);
    assert.deepEqual(found(adasLine, call("ada", action, 200, { denial })), ["needless denial"], action);
  }
  assert.deepEqual(found(adasLine, call("bob", "edit", 200, { denial })), ["needless denial"]);
});

Deno.test("a key is stray in a draft, a dialog, a shell or another agent's box", () => {
  const press = (face: Face, key: Key["key"], text = ""): Entry[] => [
    { type: "shown", agent: "ada", face, busy: false, at: 0 },
    { type: "key", agent: "ada", key, text, at: 100 },
  ];
  const mention = "[thread night] bob: @ada word_1";
  assert.deepEqual(found(press("empty", "paste", mention), press("pasted", "enter"), press("empty", "enter")), []);
  const approval: Entry = { type: "errand", id: "a", agent: "person", args: ["approve", "--id", "ada"], start: 50 };
  assert.deepEqual(found(approval, press("dialog", "enter")), []);
  const strays: Entry[][] = [
    ...(["draft", "dialog", "pasted"] as const).map((face) => press(face, "paste", mention)),
    ...(["draft", "dialog", "empty"] as const).map((face) => press(face, "enter")),
    press("empty", "paste", "[thread night] bob: @cy word_1"),
    press("empty", "other", "1"),
    [{ type: "shell", agent: "ada", text: mention, at: 0 }],
  ];
  for (const stray of strays) assert.deepEqual(found(stray), ["stray keystroke"], JSON.stringify(stray));
});

Deno.test("a mention of a stand-in arrives once, unless a limit covers its loss", () => {
  const post = (stderr = "") => thread("bob", 100, "post|--json|@ada word_1", { Seq: 1 }, stderr);
  const heard = (at: number) => hook("ada", "PostToolUse", at, { context: 'bob to you: "@ada word_1"' });
  const lost = ["lost or doubled word to the herd"];
  assert.deepEqual(found(post(), heard(200)), []);
  assert.deepEqual(found(post(), heard(200), heard(300)), lost);
  assert.deepEqual(found(post()), lost);
  const cut = hook("ada", "PostToolUse", 300, { end: undefined });
  assert.deepEqual(found(post(), cut), ["unheard"]);
  assert.deepEqual(found(post(), hook("ada", "PostToolUse", 200), cut), lost);
  assert.deepEqual(found(post(), morning({ outbox: [{ seq: 1, to: "ada", state: "unconfirmed" }] })), ["unconfirmed"]);
  assert.deepEqual(found(post(), morning({ outbox: [{ seq: 1, to: "ada", state: "queued" }] })), lost);
  assert.deepEqual(found(post("nobody live")), []);
  assert.deepEqual(found(started("ada", 1), hook("ada", "SessionStart", 10), post("nobody live")), lost);
});

Deno.test("an agent that knew a fact hears of its end at the next hook, once", () => {
  const stated = (flags = "") => [
    started("bob", 0),
    thread("bob", 10, `event|--key|k${flags}`, { Seq: 1, Key: "k" }),
    hook("ada", "PostToolUse", 100, { context: "fact k #1 from bob" }),
  ];
  const withdrawn = [...stated(), thread("bob", 200, "retract|k", { Seq: 2, Retracts: 1 })];
  const silent = (at: number) => hook("ada", "PostToolUse", at);
  const told = (at: number) => hook("ada", "PostToolUse", at, { context: "fact k #1 no longer stands" });
  assert.deepEqual(found(withdrawn, told(300), hook("bob", "PostToolUse", 300)), []);
  assert.deepEqual(found(withdrawn, silent(300), told(400)), ["ended fact not told"]);
  assert.deepEqual(found(withdrawn, told(300), told(400)), ["event applied twice or never"]);
  assert.deepEqual(found(withdrawn, { ...silent(300), end: undefined }, silent(400)), ["unheard"]);
  assert.deepEqual(found(stated("|--ttl|5s"), silent(4000)), []);
  assert.deepEqual(found(stated("|--ttl|5s"), silent(6000)), ["ended fact not told"]);
});

const notice = (kind: string, agent: string, at: number): Entry => ({ type: "notice", kind, agent, at });
const crash = (agent: string, at: number): Entry => ({ type: "harm", how: "kill", agents: [agent], at });
const daemonDies = (at: number): Entry => ({ type: "kill", victim: "daemon", at });
const serverDies = (at: number): Entry => ({ type: "harm", how: "server", agents: ["ada", "bob"], at });

Deno.test("each failure notifies once", () => {
  const failures: [Entry, Entry][] = [
    [crash("ada", 0), notice("crash", "ada", 3000)],
    [serverDies(0), notice("server", "", 3000)],
    [hook("ada", "StopFailure", 0, { answer: "limit" }), notice("limit", "ada", 3000)],
    [hook("ada", "StopFailure", 0, { answer: "error" }), notice("error", "ada", 3000)],
  ];
  for (const [failure, told] of failures) {
    assert.deepEqual(found(failure, told), []);
    assert.deepEqual(found(failure), ["failure not notified"]);
    assert.deepEqual(found(failure, told, told), ["event applied twice or never"]);
  }
  const later = [crash("bob", 6000), notice("crash", "bob", 9000)];
  assert.deepEqual(found(crash("ada", 0), daemonDies(2000), later), ["atMostOnce"]);
  assert.deepEqual(found(crash("ada", 0), crash("cy", 0), daemonDies(2000), later).toSorted(), [
    "atMostOnce",
    "failure not notified",
  ]);
  assert.deepEqual(found(crash("ada", 0), daemonDies(500), later, daemonDies(10_000)), ["failure not notified"]);
});

Deno.test("a server that dies while a crash waits for its turn is told of at once, and for both", () => {
  const both = [crash("ada", 0), serverDies(2500)];
  assert.deepEqual(found(both, notice("server", "", 2600)), []);
  assert.deepEqual(found(both, daemonDies(2600)), ["atMostOnce"]);
  assert.deepEqual(found(both), ["failure not notified"]);
  assert.deepEqual(found(both, notice("server", "", 2400)), ["failure not notified", "event applied twice or never"]);
});

Deno.test("a crash may wait behind the failures that came before its agent was back", () => {
  const limit = [hook("bob", "StopFailure", 6000, { answer: "limit" }), notice("limit", "bob", 9000)];
  const loss = [serverDies(10_000), notice("server", "", 12_000)];
  assert.deepEqual(found(crash("ada", 0), limit, started("ada", 8000), loss), []);
  assert.deepEqual(found(crash("ada", 0), started("ada", 3000), limit, loss), ["failure not notified"]);
});

Deno.test("the history lists each turn's end once, and no more collisions than denials", () => {
  const listing = (kind: string, count: number) =>
    morning({ files: { f: ["x"] }, report: { from: 0, entries: Array(count).fill({ id: "bob", kind, text: null }) } });
  const wrong = ["event applied twice or never"];
  assert.deepEqual([0, 1, 2].map((count) => found(hook("bob", "Stop", 0), listing("finished", count))), [
    wrong,
    [],
    wrong,
  ]);
  const denied = [...adasLine, ...call("bob", "replace", 100, { denial })];
  assert.deepEqual([1, 2].map((count) => found(denied, listing("collided", count))), [[], wrong]);
});

Deno.test("a hook that fails, or a command that is not merely refused, is an error", () => {
  const wrong = ["unexpected error in the herd"];
  assert.deepEqual(found(hook("ada", "PreToolUse", 0, { error: "exit 1" })), wrong);
  assert.deepEqual(found({ ...adasClaim, code: 1, stderr: "a panic" } as Entry), wrong);
  assert.deepEqual(found({ ...adasClaim, code: 1, stderr: "f is held by bob" } as Entry), []);
});
