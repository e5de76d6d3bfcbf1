// The model knows which events have ended. What an agent believes, it takes only from the text that the agent was shown.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { applyReport, removeAgent, storedAgent } from "../../../src/agents/registry/records.ts";
import { closeThread, newThread, removeThread, reopenThread } from "../../../src/ops/threads/lifecycle.ts";
import { prune } from "../../../src/ops/threads/prune.ts";
import { MINUTE } from "../../../src/platform/duration.ts";
import type { Message } from "../../../src/threads/message.ts";
import { type Bus, type Member, withBus } from "./rig.ts";

const THREADS = ["global", "shop", "blog"];
const SPELLINGS = [["deploys", "Deploys", " DEPLOYS"], ["caf\u00e9 db", "cafe\u0301  db", "CAF\u00c9 DB"]];

const small = fc.nat(2);
const steps = fc.array(
  fc.record({
    action: fc.constantFrom(
      ...Object.entries({ state: 8, event: 2, retract: 4, hook: 12, start: 2, read: 2, wait: 3, move: 2, upset: 2 })
        .flatMap(([action, weight]) => Array<string>(weight).fill(action)),
    ),
    who: small,
    thread: small,
    a: fc.nat(59),
    b: fc.nat(59),
  }),
  { minLength: 70, maxLength: 70 },
);

interface Posted {
  seq: number;
  thread: string;
  key?: number;
  until: number;
}

class Model {
  readonly posted = new Map<number, Posted>();
  readonly beliefs = new Map<Member, Set<number>>();
  readonly seen: Record<string, number>;
  readonly bus: Bus;

  constructor(bus: Bus, seen: Record<string, number>) {
    [this.bus, this.seen] = [bus, seen];
  }

  stands = (seq: number) => this.posted.get(seq)!.until > this.bus.world.now;
  standing = () => [...this.posted.values()].filter(({ seq }) => this.stands(seq));

  end(seq: number, by?: Member) {
    this.posted.get(seq)!.until = 0;
    if (by) this.beliefs.get(by)!.delete(seq);
  }

  async post(by: Member, thread: string, { key, spelling = 0, ttl, mention = "" }: Record<string, number | string>) {
    const text = `${mention} item-${this.posted.size} ${"long ".repeat([0, 0, 30, 150][this.posted.size % 4]!)}`;
    const { seq } = await by.post(text, { thread, ttl, key: SPELLINGS[key]?.[spelling] });
    const old = this.standing().find((each) => key !== undefined && each.key === key && each.thread === thread);
    if (old) this.end(old.seq, by);
    this.posted.set(seq, { seq, thread, key, until: this.bus.world.now + (ttl ?? Infinity) });
    this.beliefs.get(by)!.add(seq);
  }

  read(agent: Member, messages: Message[]) {
    for (const { seq, ended } of messages.filter(({ seq }) => this.posted.has(seq))) {
      assert.equal(!ended, this.stands(seq), `the mark on #${seq}`);
      if (!ended) this.beliefs.get(agent)!.add(seq);
    }
  }

  /** Takes in one hook's text. Only if that says more endings are to come may one wait for a further call. */
  async hear(agent: Member, text: string) {
    const beliefs = this.beliefs.get(agent)!;
    for (const line of text.split("\n")) {
      const how = /no longer stands \((replaced|withdrawn|expired|its thread)/.exec(line)?.[1];
      if (how || line.startsWith("- These no longer stand")) {
        for (const [, seq] of line.matchAll(/ #(\d+)/g)) {
          assert.ok(!this.stands(Number(seq)), `${agent.name} was told that #${seq} ended, and it stands`);
          assert.ok(beliefs.delete(Number(seq)), `${agent.name} was told of the end of #${seq} needlessly`);
          this.seen[how ?? "named"] = (this.seen[how ?? "named"] ?? 0) + 1;
        }
      } else if (/item-\d+/.test(line)) {
        const seq = [...this.posted.keys()][Number(/item-(\d+)/.exec(line)![1])]!;
        assert.ok(this.stands(seq), `${agent.name} was told #${seq} after its end`);
        if (line.includes(" to you: ")) this.seen.mention = (this.seen.mention ?? 0) + 1;
        beliefs.add(seq);
      }
    }
    if (/more endings?, to come next/.test(text)) {
      assert.match(text, /no longer stand/, "endings wait, and none was told");
      return await this.hear(agent, await agent.hook());
    }
    assert.deepEqual([...beliefs].filter((seq) => !this.stands(seq)), [], `${agent.name} still believes these`);
  }
}

async function run(bus: Bus, script: typeof steps extends fc.Arbitrary<infer T> ? T : never, seen = {}) {
  const model = new Model(bus, seen);
  const agents = ["ada", "bob", "cy"].map((name, index) => bus.member(name, THREADS[index]));
  const { context } = agents[0]!;
  for (const id of THREADS.slice(1)) await newThread(context, { id });
  for (const agent of agents) {
    model.beliefs.set(agent, new Set());
    await agent.start();
  }
  await bus.store.transact((tx) => applyReport(tx, { id: "cy", lead: "bob" }, context.policy));
  for (const { action, who, a, b, ...step } of script) {
    const [agent, thread] = [agents[who]!, THREADS[step.thread]!];
    const mention = b % 4 === 0 ? `@${agents[(who + 1) % 3]!.name}` : "";
    const target = model.standing()[a % model.standing().length];
    if (action === "state") {
      await model.post(agent, thread, { key: a % 2, spelling: a % 3, ttl: b % 3 ? undefined : 2 * MINUTE, mention });
    } else if (action === "event") await model.post(agent, thread, { mention });
    else if (action === "retract" && target) {
      const byKey = target.key !== undefined && target.thread === agent.thread;
      const isClosed = target.thread !== "global" && b % 5 === 0;
      if (isClosed) await closeThread(agent.context, { id: target.thread });
      await agent.retract(byKey ? SPELLINGS[target.key!]![b % 3]! : target.seq, b % 2 ? "a reason" : undefined);
      if (isClosed) await reopenThread(agent.context, { id: target.thread });
      model.end(target.seq, agent);
    } else if (action === "hook") {
      await model.hear(agent, await (a % 3 ? agent.hook() : agent.hook("UserPromptSubmit", { prompt: "go" })));
      // The model answers. A prompt that it did not answer would have its news repeated.
      if (a % 3 === 0) await agent.hook("PreToolUse");
    } else if (action === "start") {
      const source = ["compact", "resume", "clear"][a % 3]!;
      if (source === "clear") model.beliefs.get(agent)!.clear();
      const primer = await agent.start(source);
      await model.hear(agent, primer);
      const due = model.standing().filter((fact) =>
        fact.key !== undefined && [agent.thread, "global"].includes(fact.thread)
      );
      if (!/Left out: .*\d facts? /.test(primer)) {
        for (const { seq } of due) assert.match(primer, RegExp(` #${seq} from`));
      }
    } else if (action === "read") model.read(agent, await (a % 2 ? agent.log({ thread }) : agent.facts({ thread })));
    else if (action === "wait") bus.world.advance((a % 3 + 1) * MINUTE);
    else if (action === "move") agent.thread = thread;
    else if (action === "upset") await upset(model, agent, thread, a % 4);
  }
  for (const agent of agents) await model.hear(agent, await agent.hook());
  const facts = model.standing().filter(({ key }) => key !== undefined);
  assert.deepEqual((await agents[0]!.facts({ all: true })).map(({ seq }) => seq), facts.map(({ seq }) => seq));
}

async function upset(model: Model, agent: Member, thread: string, which: number) {
  const { bus } = model;
  if (which === 0) bus.restart();
  else if (which === 1) {
    await bus.store.transact(async (tx) => {
      const record = await storedAgent(tx, agent.name);
      if (record) await removeAgent(tx, record, "expired");
    });
    // No command of an agent runs before this hook, which makes its record anew and tells it nothing.
    await agent.hook("PreToolUse", { tool_name: "Glob" });
  } else {
    // An event with no key that is deleted has not ended, but can no longer be withdrawn.
    for (const { seq } of model.standing().filter(({ key }) => key === undefined)) {
      await agent.retract(seq);
      model.end(seq, agent);
    }
    if (which === 2 || thread === "global") return void await prune(agent.context, { olderThan: MINUTE });
    await removeThread(agent.context, { id: thread, force: true });
    await newThread(agent.context, { id: thread });
    for (const fact of model.standing()) if (fact.thread === thread) model.end(fact.seq);
  }
}

Deno.test("no agent believes an ended fact after its next hook call, or hears of an end twice or needlessly", async () => {
  const seen: Record<string, number> = {};
  await fc.assert(fc.asyncProperty(steps, (script) => withBus((bus) => run(bus, script, seen))), {
    seed: Number(Deno.env.get("SEED") ?? 16),
    numRuns: Number(Deno.env.get("RUNS") ?? 12),
    endOnFailure: true,
  });
  for (const sort of ["replaced", "withdrawn", "expired", "its thread", "mention"]) assert.ok(seen[sort]! > 0, sort);
});
