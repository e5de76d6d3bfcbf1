import assert from "node:assert/strict";
import { readHistory } from "../../src/agents/history/history.ts";
import { NO_TICKET, relayedTicket, sweepTickets, takenTicket, type Ticket } from "../../src/hook/ticket.ts";
import { postMessage } from "../../src/ops/threads/post.ts";
import * as planner from "../../src/mentions/plan.ts";
import { run } from "../../scripts/lib/run.ts";
import { handleHook } from "./handle.ts";
import { type Agent, bash, type Bus, MINUTE, ruleTest } from "./leases/rig.ts";

/** The daemon's ticket, with a daemon that dies in place of its commit number `last + 1`. */
function dyingAfter(last: number, ticket: Ticket, died: AbortController): Ticket {
  let commits = 0;
  return {
    ...ticket,
    note(tx, step) {
      if (++commits > last) died.abort(new Error("killed"));
      died.signal.throwIfAborted();
      return ticket.note(tx, step);
    },
  };
}

async function fire(bus: Bus, event: string, fields: object, ticket: Ticket, signal = new AbortController().signal) {
  const context = bus.contextOf("ada");
  const payload = { hook_event_name: event, session_id: "ada", cwd: bus.cwd, ...fields };
  const quiet = { ...context, caller: { ...context.caller, signal }, warn: () => {} };
  return JSON.stringify((await handleHook(quiet, { payload, ticket })).reply) ?? "";
}

/** Tests a call that the daemon begins and `muxbus hook` takes over, for each number of commits that it can make. */
function handOverTest(
  name: string,
  commits: number,
  body: (bus: Bus, call: (event: string, fields: object) => Promise<string>, ada: Agent, bob: Agent) => Promise<void>,
) {
  for (let last = 0; last <= commits; last++) {
    ruleTest(
      `${name}, if the daemon dies after ${last} of ${commits} commits`,
      (bus, ada, bob) =>
        body(
          bus,
          async (event, fields) => {
            const died = new AbortController();
            await fire(bus, event, fields, dyingAfter(last, relayedTicket("t", Infinity), died), died.signal);
            assert.equal(died.signal.aborted, last < commits);
            return await fire(bus, event, fields, takenTicket("t"));
          },
          ada,
          bob,
        ),
    );
  }
}

const file = (tool_name: string, file_path: string) => ({
  tool_name,
  tool_input: { file_path },
  tool_use_id: tool_name,
});
const mention = (bus: Bus, text: string) => postMessage(bus.contextOf("pat"), { kind: "note", text }, () => planner);

async function write(agent: Agent, path: string, text: string) {
  await agent.begin(file("Write", path));
  await Deno.writeTextFile(path, text);
  await agent.end(file("Write", path));
}

handOverTest("a mention and a notice are heard once", 1, async (bus, call, ada, bob) => {
  const path = `${bus.cwd}/a.txt`;
  await write(ada, path, "one");
  await write(bob, path, "and two");
  await mention(bus, "@ada look");
  const reply = await call("PostToolUse", bash("true"));
  assert.deepEqual([reply.match(/@ada look/g)?.length, reply.match(/was changed by bob/g)?.length], [1, 1]);
  assert.equal(await ada.news(), "");
});

handOverTest("a denial that comes only once does come", 2, async (bus, call, ada, bob) => {
  await run("git", ["init", "-q"], { cwd: bus.cwd });
  await write(bob, `${bus.cwd}/a.txt`, "bob's work");
  await bob.fire("Stop");
  assert.match(await call("PreToolUse", bash("git clean -f")), /"deny".*a\.txt/);
  const history = await bus.store.read((reader) => readHistory(reader, { id: "ada", from: 0, limit: 99 }));
  assert.equal(history.filter(({ kind }) => kind === "collided").length, 1);
  assert.equal(await ada.begin(bash("git clean -f")), "");
});

handOverTest("a rule's lease is taken for one call", 3, async (bus, call, ada) => {
  assert.equal(await call("PreToolUse", bash("npm test")), "");
  assert.deepEqual(await bus.held(), ["tests ada"]);
  await ada.end(bash("npm test"));
  assert.deepEqual(await bus.held(), []);
});

handOverTest("the end of a call ends only one of two that share an id", 2, async (bus, call, ada) => {
  for (const _ of [1, 2]) await ada.begin(bash("npm test"));
  await call("PostToolUse", bash("npm test"));
  assert.deepEqual(await bus.held(), ["tests ada"]);
  await ada.end(bash("npm test"));
  assert.deepEqual(await bus.held(), []);
});

ruleTest(
  "a daemon that wakes after its call was taken over, or after its deadline, takes no news",
  async (bus, ada) => {
    assert.equal(await fire(bus, "PostToolUse", bash("true"), takenTicket("taken")), "");
    await mention(bus, "@ada look");
    for (const ticket of [relayedTicket("taken", Infinity), relayedTicket("late", bus.world.now - 1)]) {
      assert.equal(await fire(bus, "PostToolUse", bash("true"), ticket), "");
    }
    assert.match(await ada.news(), /@ada look/);
  },
);

ruleTest("tickets are freed once no hook can want them", async (bus) => {
  const note = (from: number) =>
    bus.store.transact(async (tx) => {
      for (let n = from; n < from + 600; n++) await relayedTicket(`t${n}`, Infinity).note(tx, { leased: true });
    });
  await note(0);
  bus.world.advance(3 * MINUTE);
  await note(600);
  assert.equal(await sweepTickets(bus.store), true);
  const steps = (id: string) => takenTicket(id).takeOver(bus.store);
  assert.deepEqual([await steps("t599"), await steps("t600")], [await NO_TICKET.takeOver(bus.store), { leased: true }]);
  bus.world.advance(3 * MINUTE);
  assert.equal(await sweepTickets(bus.store), false);
});
