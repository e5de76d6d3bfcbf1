import assert from "node:assert/strict";
import { applyReport } from "../../../src/agents/registry/records.ts";
import { newThread, removeThread } from "../../../src/ops/threads/lifecycle.ts";
import { prune } from "../../../src/ops/threads/prune.ts";
import { DAY, HOUR } from "../../../src/platform/duration.ts";
import { MAX_FACT, MAX_STANDING } from "../../../src/threads/facts/facts.ts";
import { messageText } from "../../../src/threads/message.ts";
import { exported, imported } from "../../archive/rig.ts";
import { type Bus, type Member, withBus } from "./rig.ts";

function factTest(name: string, body: (ada: Member, bob: Member, bus: Bus) => Promise<void>) {
  Deno.test(name, () => withBus((bus) => body(bus.member("ada"), bus.member("bob"), bus)));
}

const texts = async (member: Member) => (await member.log({ all: true })).map(messageText);
const standing = async (member: Member) => (await member.facts({ all: true })).map(({ body }) => body);

factTest("the primer has old facts first, then events and notes, and nothing ended", async (ada, bob, { world }) => {
  await bob.post("never migrate prod-2", { key: "prod-2" });
  world.advance(90 * DAY);
  await bob.post("deploys are frozen", { key: "deploys" });
  await bob.post("the cache is cold", { key: "cache", ttl: HOUR });
  for (let n = 1; n <= 7; n++) await bob.post(`merged ${n}`);
  await bob.retract((await bob.post("main is red")).seq);
  await bob.retract("deploys");
  await bob.post("the bug is in the parser", { kind: "note" });
  world.advance(HOUR);
  assert.deepEqual((await ada.start()).split("\n").slice(3), [
    "Standing facts:",
    '- [thread global] fact prod-2 #1 from bob: "never migrate prod-2"',
    "Nothing is held.",
    "Recent events:",
    ...[3, 4, 5, 6, 7].map((n) => `- [thread global] event from bob: "merged ${n}"`),
    "Latest notes:",
    '- [thread global] note from bob: "the bug is in the parser"',
    "Left out: 2 events (`muxbus thread log --all`).",
  ]);
  assert.equal(await ada.hook(), "");
});

factTest("a teammate's fact is in the primer, and a stranger's is not", async (ada, bob, bus) => {
  await newThread(bob.context, { id: "shop" });
  await bus.store.transact((tx) => applyReport(tx, { id: "bob", lead: "ada" }, bob.context.policy));
  await bob.post("of the team", { key: "a", thread: "shop" });
  await bus.member("cy", "shop").post("of a stranger", { key: "b" });
  assert.deepEqual((await ada.start()).match(/of (the team|a stranger)/g), ["of the team"]);
  assert.deepEqual((await ada.facts()).map(({ body }) => body), ["of the team"]);
});

factTest("a replacement comes once, with the end of what it replaced", async (ada, bob) => {
  await ada.start();
  await bob.post("frozen", { key: "deploys" });
  await ada.hook();
  await bob.post("never heard", { key: "deploys" });
  await bob.post("open", { key: "Deploys", ttl: HOUR });
  assert.deepEqual((await ada.hook()).split("\n").slice(1), [
    '- [thread global] fact deploys #1 no longer stands (replaced by bob). It said: "frozen"',
    '- [thread global] fact Deploys #3 from bob (for 1h more): "open"',
  ]);
  assert.equal(await ada.hook(), "");
  assert.deepEqual(await texts(bob), [
    "#1 [replaced by #2] fact deploys: frozen",
    "#2 [replaced by #3] fact deploys (replaces #1): never heard",
    "#3 fact Deploys (replaces #2, ttl 1h): open",
  ]);
});

factTest("a hook with nothing new reads no more for the facts that its agent believes", async (ada, bob, bus) => {
  const cost = async () => {
    await ada.hook();
    const before = bus.store.keysRead;
    await ada.hook();
    return bus.store.keysRead - before;
  };
  await ada.start();
  const atFirst = await cost();
  for (const key of "abc") await bob.post("so", { key, ttl: HOUR });
  await bob.retract("a");
  assert.equal(await cost(), atFirst);
  bus.world.advance(HOUR);
  assert.equal((await ada.hook()).match(/\(expired\)/g)?.length, 2);
  assert.equal(await cost(), atFirst);
});

factTest("long events that are withdrawn together are all told, and a long fact is not cut", async (ada, bob) => {
  await bob.post("y".repeat(500), { key: "long" });
  assert.doesNotMatch(await ada.start(), /\(cut\)/);
  for (let n = 0; n < 12; n++) await bob.post("x".repeat(400));
  await ada.log();
  for (let seq = 2; seq <= 13; seq++) await bob.retract(seq, "z".repeat(400));
  const calls = [];
  for (let text; calls.length < 12 && (text = await ada.hook());) calls.push(text);
  assert.match(calls[0]!, /Left out: \d+ more endings, to come next/);
  assert.equal(calls.join().match(/no longer stands/g)!.length, 12);
});

factTest("a flood of events hides no new fact", async (ada, bob) => {
  await ada.start();
  await bob.post("never migrate prod-2", { key: "prod-2" });
  for (let n = 0; n < 45; n++) await bob.post("x".repeat(200));
  assert.match(await ada.hook(), /never migrate prod-2/);
});

factTest("a full thread refuses one more fact, and the end of all is told, each once", async (ada, bob, bus) => {
  await newThread(bob.context, { id: bob.thread = "shop" });
  for (let n = 0; n < MAX_STANDING; n++) await bob.post("é".repeat(MAX_FACT / 2), { key: `key-${n}`.padEnd(20, "x") });
  await assert.rejects(bob.post("more", { key: "more" }), { code: "too_large" });
  assert.match(await bus.member("cy", "shop").start(), /Left out: 19\d facts \(`muxbus thread facts`\)/);
  await ada.start();
  await ada.facts({ thread: "shop" });
  await removeThread(bob.context, { id: "shop", force: true });
  const told = [];
  for (let text; (text = await ada.hook());) told.push(...text.match(/#\d+/g)!);
  assert.deepEqual(told, Array.from({ length: MAX_STANDING }, (_, n) => `#${n + 1}`));
});

factTest("bad input is refused, and nothing is written", async (ada, bob) => {
  for (const key of ["", " ", "12", "#12", "a\x1bb"]) await assert.rejects(bob.post("x", { key }), { code: "usage" });
  await assert.rejects(bob.post("x", { ttl: HOUR }), /--ttl needs --key/);
  await assert.rejects(bob.post("x", { key: "k", ttl: 0 }), { code: "bad_ttl" });
  await assert.rejects(bob.post("x", { key: "k".repeat(129) }), { code: "too_large" });
  await assert.rejects(bob.post("x".repeat(MAX_FACT + 1), { key: "k" }), { code: "too_large" });
  assert.deepEqual(await texts(bob), []);
  await bob.post("frozen", { key: "deploys" });
  await bob.post("a note", { kind: "note" });
  await newThread(bob.context, { id: ada.thread = "shop" });
  await assert.rejects(bob.retract("deploy"), { code: "unknown_fact", hint: "did you mean deploys?" });
  await assert.rejects(ada.retract("deploys"), { hint: /stands in thread global: `muxbus thread retract 1`/ });
  await assert.rejects(bob.retract(2), { code: "unknown_event" });
  await ada.retract(1);
  for (const seq of [1, 3]) await assert.rejects(bob.retract(seq), { code: "already_ended" });
  assert.equal((await texts(bob)).length, 3);
});

async function history(bob: Member) {
  await bob.post("frozen", { key: "deploys" });
  await bob.post("open", { key: "deploys" });
  await bob.post("cold", { key: "cache", ttl: HOUR });
  await bob.retract((await bob.post("red")).seq, "it was a flake");
  bob.bus.world.advance(HOUR);
}

factTest("prune keeps what stands, and frees the rest in the end", async (_, bob, { store, world }) => {
  await history(bob);
  world.advance(60 * DAY);
  const { messages, kept } = await prune(bob.context, { olderThan: DAY });
  assert.deepEqual([messages, kept, await standing(bob)], [4, 1, ["open"]]);
  const rows = (name: string) => store.read(async (reader) => (await reader.list({ name })).length);
  assert.deepEqual(await Promise.all(["fact", "fact-key", "withdrawn"].map(rows)), [1, 1, 0]);
});

factTest("an export restores facts and marks, byte for byte", async (_, bob, bus) => {
  await history(bob);
  const [text, log] = [await exported(bus.store), await texts(bob)];
  await withBus(async (other) => {
    other.world.now = bus.world.now;
    await imported(other.store, text);
    const cy = other.member("cy");
    assert.deepEqual([await texts(cy), await standing(cy)], [log, ["open"]]);
    assert.equal(await exported(other.store), text);
    await cy.retract("deploys");
    await imported(other.store, `${text}\n`);
    assert.deepEqual(await standing(cy), []);
  });
});

factTest("an agent that moves with an export still hears when its facts end", async (ada, bob, bus) => {
  await bob.post("frozen", { key: "deploys" });
  await bob.post("cold", { key: "cache", ttl: HOUR });
  await bob.post("the build is red");
  await ada.start();
  const text = await exported(bus.store);
  for (const isInUse of [false, true]) {
    await withBus(async (other) => {
      other.world.now = bus.world.now;
      const [cy, moved] = [other.member("cy"), Object.assign(other.member("ada"), { session: ada.session })];
      if (isInUse) await cy.post("ours");
      await imported(other.store, text);
      if (!isInUse) assert.equal(await exported(other.store), text);
      assert.equal(await moved.hook(), "");
      await cy.retract("deploys");
      assert.match(await moved.hook(), /fact deploys #\d+ no longer stands/);
      await cy.retract((await cy.log()).find(({ body }) => body === "the build is red")!.seq);
      assert.match(await moved.hook(), /no longer stands.*the build is red/);
      other.world.advance(HOUR);
      assert.match(await moved.hook(), /fact cache #\d+ no longer stands/);
    });
  }
});

factTest("on a bus in use, imported facts get new numbers, and the later of two stands", async (_, bob, bus) => {
  await history(bob);
  await bob.post("theirs", { key: "port" });
  const text = await exported(bus.store);
  await withBus(async (other) => {
    const cy = other.member("cy");
    other.world.advance(-DAY);
    await cy.post("ours", { key: "deploys" });
    other.world.advance(2 * DAY);
    await cy.post("ours", { key: "port" });
    await cy.start();
    await imported(other.store, text);
    assert.deepEqual(await standing(cy), ["open", "ours"]);
    assert.deepEqual((await cy.log({ since: 7 * DAY })).map(messageText), [
      "#1 [replaced by #8] fact deploys: ours",
      "#7 [replaced by #8] fact deploys: frozen",
      "#8 fact deploys (replaces #7): open",
      "#9 [expired] fact cache (ttl 1h): cold",
      "#10 [withdrawn by #11] red",
      "#11 withdrew #10: it was a flake",
      "#12 [replaced by #2] fact port: theirs",
      "#2 fact port: ours",
    ]);
    assert.match(await cy.hook(), /deploys #1 no longer stands/);
  });
});
