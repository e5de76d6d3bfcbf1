import assert from "node:assert/strict";
import { join } from "node:path";
import { filesUnder, ROOT } from "../../scripts/lib/project.ts";
import type { Claim, Entry, Grant, Hook, Message, Wait } from "../../scripts/torture/checker/history.ts";
import { judge } from "../../scripts/torture/checker/verdict.ts";
import { Client } from "../../scripts/torture/client.ts";
import { tryProcessInfo } from "../../src/platform/process/processes.ts";
import { signalIfAlive } from "../support/process.ts";
import { until } from "../support/until.ts";

const kinds = (...history: Entry[]) => [...new Set(judge(history).violations.map(({ kind }) => kind))];

function claim(name: string, start: number, fields: Partial<Claim> = {}): Claim {
  const terms = { resources: ["a"], capacity: 1, ttl: 1000, wait: 30_000 };
  return { type: "claim", name, ...terms, start, end: start + 10, gaveUp: false, ...fields };
}

function logged(seq: number, kind: string, by: string): Message {
  return { type: "message", seq, kind, by, resource: "a", body: "" };
}

/** A claim that is granted as message `seq`, and never released. */
function granted(name: string, seq: number, start: number, grant: Partial<Grant> = {}, fields: Partial<Claim> = {}) {
  const seen = { token: seq, slots: [1], seenAt: start + 10, usedUntil: start + 20, lasted: false, ...grant };
  return [claim(name, start, { grant: seen, ...fields }), logged(seq, "claim", name)];
}

Deno.test("the checker imports nothing but itself", () => {
  const imports = filesUnder(join(ROOT, "scripts/torture/checker"))
    .flatMap((file) => Deno.readTextFileSync(file).match(/(?<=from ")[^"]+/g) ?? []);
  assert.ok(imports.length > 0);
  assert.deepEqual(imports.filter((path) => !/^\.\/\w+\.ts$/.test(path)), []);
});

Deno.test("a holder that runs on is an overlap only while its lease cannot have lapsed, and on its own slot", () => {
  const slow = granted("ada", 1, 0, { usedUntil: 5000 }, { capacity: 2 });
  assert.deepEqual(kinds(...slow, ...granted("bob", 2, 900)), ["overlapping holders"]);
  assert.deepEqual(kinds(...slow, ...granted("bob", 2, 1000)), []);
  assert.deepEqual(kinds(...slow, ...granted("bob", 2, 900, { slots: [2] }, { capacity: 2 })), []);
  assert.deepEqual(kinds(...slow, ...granted("bob", 2, 900, { slots: [3] }, { capacity: 2 })), ["overlapping holders"]);
});

Deno.test("a token that is seen late has not fallen, and one that is granted late has", () => {
  assert.deepEqual(kinds(...granted("ada", 1, 0, { seenAt: 9000 }), ...granted("bob", 2, 2000)), []);
  assert.deepEqual(kinds(...granted("ada", 2, 0), ...granted("bob", 1, 2000)), ["falling token"]);
});

Deno.test("passing a waiter is a jump only while its place certainly stood", () => {
  const waiter = (fields: Partial<Claim>) => claim("ada", 0, { queuedAt: 100, end: 40_000, ...fields });
  const rival = (start: number) => granted("bob", 1, start);
  const served = logged(2, "claim", "ada");
  assert.deepEqual(kinds(waiter({}), served, ...rival(200)), ["jumped queue"]);
  assert.deepEqual(kinds(waiter({}), served, ...rival(50)), [], "the rival may have come first");
  assert.deepEqual(kinds(waiter({}), served, ...rival(15_000)), [], "the place may have lapsed");
  assert.deepEqual(kinds(waiter({ killedAt: 300 }), ...rival(200)), ["jumped queue"]);
  assert.deepEqual(kinds(waiter({ killedAt: 205 }), ...rival(200)), []);
  assert.deepEqual(kinds(waiter({ gaveUp: true, wait: 300 }), ...rival(200)), ["jumped queue"]);
  assert.deepEqual(kinds(waiter({ gaveUp: true, wait: 205 }), ...rival(200)), []);
});

const POST = { type: "post" as const, mark: "mark1", body: "mark1", to: [], start: 100, end: 200 };
const STORED: Message = { type: "message", seq: 1, kind: "note", by: "poster", resource: "", body: "mark1" };

Deno.test("the post of a killed client may land or not, but not twice", () => {
  assert.deepEqual([kinds(POST), kinds(POST, STORED)], [[], []]);
  assert.deepEqual(kinds(POST, STORED, { ...STORED, seq: 2 }), ["lost or doubled message"]);
  assert.deepEqual(kinds({ ...POST, seq: 1 }), ["lost or doubled message"]);
});

Deno.test("a missing mention is excused only if it is unconfirmed, or a killed hook could have taken it", () => {
  const mention = (...more: Entry[]) => kinds({ ...POST, to: ["ada"] }, STORED, ...more);
  const rest = (state: string, ...ada: string[]): Entry => ({
    type: "rest",
    typed: { ada },
    outbox: [{ seq: 1, to: "ada", state }],
  });
  const hook = (start: number, killed: boolean): Hook => (
    { type: "hook", agent: "ada", start, end: start + 10, killed, complete: !killed, marks: [] }
  );
  const fault = ["lost or doubled mention"];
  assert.deepEqual([mention(rest("unconfirmed")), mention(rest("unconfirmed", "mark1"))], [[], []]);
  assert.deepEqual(mention(hook(300, true), hook(400, false)), []);
  assert.deepEqual(mention(hook(300, false), hook(400, true)), fault);
  assert.deepEqual(mention(hook(0, true)), fault);
  assert.deepEqual(mention(rest("queued")), fault);
  assert.deepEqual(mention(rest("unconfirmed", "mark1", "mark1")), fault);
  const first = { ...hook(300, false), prompt: true, marks: ["mark1"] };
  const again = { ...first, start: 500, end: 510, repeats: true };
  assert.deepEqual([mention(first, again), mention(first, hook(400, true), again)], [[], []]);
  assert.deepEqual(mention(first, hook(400, false), again), fault);
  assert.deepEqual(mention(first, { ...again, repeats: false }), fault);
  assert.deepEqual(mention({ ...first, prompt: false }, again), fault);
});

const WAIT: Wait = { type: "wait", via: "socket", state: "s1", start: 0, reportedAt: 0, end: 100, outcome: "cut" };

Deno.test("only a killed daemon may drop a wait", () => {
  assert.deepEqual(kinds(WAIT, { type: "kill", victim: "daemon", at: 50 }), []);
  assert.deepEqual(kinds(WAIT, { type: "kill", victim: "daemon", at: 150 }), ["unexpected error"]);
});

Deno.test("time in which a process was stopped does not count against a waiter", () => {
  const stop: Entry = { type: "stop", victim: "daemon", start: 0, end: 14_000 };
  const asleep: Wait = { ...WAIT, end: 15_000, outcome: "asleep" };
  for (const waiter of [asleep, claim("ada", 0, { queuedAt: 10, gaveUp: true, wait: 22_000 })]) {
    assert.deepEqual(kinds(waiter), ["missed wake"]);
    assert.deepEqual(kinds(waiter, { ...stop, end: 21_000 }), []);
  }
});

Deno.test("a failure that is no refusal is a violation", () => {
  const failed = { type: "command" as const, args: ["thread", "claim"], start: 0, end: 1, code: 1 };
  assert.deepEqual(kinds({ ...failed, stderr: "a is held by bob; use --wait 1m to queue" }), []);
  assert.deepEqual(kinds({ ...failed, stderr: "the store is damaged" }), ["unexpected error"]);
});

Deno.test("a client that is killed while its group is stopped leaves no stopped child", async () => {
  const script = "sleep 60 >/dev/null 2>&1 & echo $!; wait";
  const client = new Client("/bin/sh", ["-c", script], { cwd: "/", env: { PATH: "/usr/bin:/bin" } });
  await client.prints("stdout", /\n/);
  const child = Number(client.stdout);
  try {
    // Until then, the child may still hold the client's output.
    await until(() => tryProcessInfo(child)?.command === "sleep", "the child to start");
    client.signal("SIGSTOP", true);
    await until(() => tryProcessInfo(child)?.stopped, "the child to stop");
    client.signal("SIGKILL", false);
    await client.ended;
    await until(() => !tryProcessInfo(child)?.stopped, "the child to go on");
  } finally {
    signalIfAlive(child, "SIGKILL");
  }
});
