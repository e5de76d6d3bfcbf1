import assert from "node:assert/strict";
import { readPolicy } from "../../src/agents/registry/policy.ts";
import { applyReport } from "../../src/agents/registry/records.ts";
import type { Report } from "../../src/agents/registry/agent.ts";
import { agentAddress } from "../../src/mentions/recipient.ts";
import { DAY } from "../../src/platform/duration.ts";
import type { Store } from "../../src/store/store.ts";
import { requireThread } from "../../src/threads/catalog.ts";
import { createThread } from "../../src/threads/lifecycle.ts";
import { appendMessage } from "../../src/threads/messages.ts";
import { shareWithTeams, sweepTeams, teamEvents } from "../../src/threads/teams.ts";
import { inProcess } from "../hook/rig.ts";
import { withStore, type World } from "../support/store.ts";

function event(store: Store, name: string, body: string, fields: { thread?: string; mentioned?: string[] } = {}) {
  return store.transact(async (tx) => {
    const draft = {
      kind: "event" as const,
      by: { name, job: "", run: "", pid: "" },
      body,
      mentioned: fields.mentioned,
    };
    await shareWithTeams(tx, appendMessage(tx, await requireThread(tx, fields.thread ?? "far"), draft), name);
  });
}

function teamTest(
  name: string,
  reports: Report[],
  body: (news: () => Promise<string>, store: Store, world: World) => Promise<void>,
) {
  Deno.test(name, () =>
    withStore(async (store, world) => {
      await store.transact(async (tx) => {
        await createThread(tx, "far", "");
        for (const report of reports) await applyReport(tx, report, readPolicy(world.env));
      });
      const ada = inProcess(store, world);
      await ada.fire("SessionStart");
      await body(async () => (await ada.fire("PostToolUse"))?.text ?? "", store, world);
    }));
}

const bodies = (text: string) => [...text.matchAll(/event from \S+: "(.*)"/g)].map(([, body]) => body);

teamTest("a teammate's event comes once, also from a shared thread or with a mention", [
  { id: "ada", lead: "boss" },
], async (news, store) => {
  await event(store, "boss", "far off");
  await event(store, "boss", "in both", { thread: "global" });
  await event(store, "boss", "as a mention", { mentioned: [agentAddress("ada")] });
  await event(store, "ada", "its own");
  assert.deepEqual(bodies(await news()), ["far off", "in both"]);
  await event(store, "stranger", "unrelated");
  assert.equal(await news(), "");
});

teamTest("an agent hears its lead, its fellows and its workers, but not their teams", [
  { id: "boss", lead: "top" },
  { id: "ada", lead: "boss" },
  { id: "fellow", lead: "boss" },
  { id: "worker", lead: "ada" },
  { id: "below", lead: "fellow" },
], async (news, store) => {
  for (const name of ["top", "boss", "fellow", "worker", "below"]) await event(store, name, name);
  assert.deepEqual(bodies(await news()), ["boss", "fellow", "worker"]);
});

teamTest("a team stays whole when its lead is renamed between two spawns", [
  { id: "ada", lead: "%0" },
  { id: "boss", formerIds: ["%0"] },
  { id: "bob", lead: "boss" },
], async (news, store) => {
  for (const name of ["boss", "bob", "ada"]) await event(store, name, name);
  assert.deepEqual(bodies(await news()), ["boss", "bob"]);
  const ofBob = await store.read((reader) => teamEvents(reader, "bob", []));
  assert.deepEqual(ofBob.map(({ author }) => author), ["ada", "boss"]);
});

teamTest("a flood of a team's events is counted, and a silent team's list is dropped", [
  { id: "ada", lead: "boss" },
], async (news, store, world) => {
  for (let n = 1; n <= 45; n++) await event(store, "boss", `change ${n} ${"x".repeat(100)}`);
  const text = await news();
  assert.match(text, new RegExp(`"change 45 .*\nLeft out: ${45 - bodies(text).length} earlier events\\.`));
  const keptAfter = async (ms: number) => {
    world.advance(ms);
    await store.transact(sweepTeams);
    return (await store.read((reader) => teamEvents(reader, "ada", []))).length;
  };
  assert.deepEqual([await keptAfter(6 * DAY), await keptAfter(2 * DAY)], [45, 0]);
});
