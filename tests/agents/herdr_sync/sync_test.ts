import assert from "node:assert/strict";
import type { Report } from "../../../src/agents/registry/agent.ts";
import { followDetected, refreshDetected } from "../../../src/agents/herdr_sync/sync.ts";
import { statesBetween } from "../../../src/agents/herdr_sync/rules.ts";
import { saveTrace, tracesOf } from "../../../src/agents/herdr_sync/traces.ts";
import { changesAfter, journalEnd } from "../../../src/agents/registry/journal.ts";
import { listAgents } from "../../../src/agents/registry/records.ts";
import { openRegistry } from "../../../src/agents/registry/registry.ts";
import { snapshots } from "../../../src/panes/snapshots.ts";
import { MINUTE } from "../../../src/platform/duration.ts";
import { processRef } from "../../../src/platform/process/processes.ts";
import type { Store } from "../../../src/store/store.ts";
import { type HerdrServer, onHerdr, type Pane } from "../../herdr/rig.ts";
import { withStore, type World } from "../../support/store.ts";

function rigOf(herdr: HerdrServer, store: Store, world: World) {
  const outside = openRegistry(store, herdr.bus.env);
  const inside = openRegistry(store, { ...herdr.bus.env, HERDR_SOCKET_PATH: herdr.socket });
  const agents = () => store.read((reader) => listAgents(reader, outside.policy));
  return {
    world,
    outside,
    agents,
    ids: async () => (await agents()).map(({ id }) => id),
    report: (report: Report) => outside.reports.submit(report),
    /** A report made from inside a pane. */
    reportFrom: (pane: Pane, report: Report) =>
      outside.reports.submit({ place: { ...herdr.ref(pane), instance: "" }, ...report }),
    /** Asks herdr once, and returns what that wrote. */
    async sync(): Promise<string[]> {
      const cursor = await store.read(journalEnd);
      await refreshDetected(inside);
      const changes = await store.read((reader) => changesAfter(reader, cursor, 500));
      return changes.map((it) => it.type === "removed" ? `${it.id} removed` : `${it.agent.id} ${it.agent.state}`);
    },
  };
}

function mirroring(name: string, body: (herdr: HerdrServer, rig: ReturnType<typeof rigOf>) => Promise<void>) {
  onHerdr(name, (herdr) => withStore((store, world) => body(herdr, rigOf(herdr, store, world))));
}

Deno.test("herdr's statuses become the states that waiters expect", () => {
  const cases: [string, number, string, string[]][] = [
    ["idle", 0, "idle", []],
    ["idle", 1, "working", ["working"]],
    ["working", 1, "idle", ["done"]],
    ["working", 1, "done", ["done"]],
    ["done", 0, "idle", ["idle"]],
    ["idle", 2, "idle", ["working", "done"]],
    ["done", 2, "done", ["working", "done"]],
    ["blocked", 2, "blocked", ["working", "blocked"]],
    ["done", 2, "idle", ["working", "done"]],
    ["idle", 7, "blocked", ["blocked"]],
    ["done", 7, "blocked", ["blocked"]],
    ["blocked", 7, "idle", ["done"]],
    ["blocked", 7, "working", ["working"]],
    ["working", 2, "working", []],
    ["working", 1, "unknown", []],
    ["working", 1, "daydreaming", []],
    ["unknown", 3, "idle", ["idle"]],
  ];
  for (const [before, changes, now, states] of cases) {
    const got = statesBetween({ status: before, changes: 5 }, { status: now, changes: 5 + changes });
    assert.deepEqual(got, states, `${before} +${changes} ${now}`);
  }
});

mirroring("herdr is not run until a server is known, nor after it has long been silent", async (herdr, rig) => {
  herdr.bare({});
  const callsInARound = async () => {
    herdr.calls.length = 0;
    await followDetected(rig.outside);
    return herdr.calls.length;
  };
  assert.equal(await refreshDetected(rig.outside), false);
  assert.equal(herdr.calls.length + await callsInARound(), 0);
  await rig.sync();
  assert.equal(await refreshDetected(rig.outside), true);

  herdr.fault = "server_not_running";
  for (const minutes of [0, 9, 2]) {
    rig.world.advance(minutes * MINUTE);
    assert.equal(await callsInARound(), 1);
  }
  assert.equal(await callsInARound(), 0);
  assert.equal((await rig.agents())[0]!.state, "idle");
  herdr.fault = undefined;
  assert.deepEqual(await rig.sync(), []);
});

mirroring("a detected agent is mirrored once, and ends with its session on record", async (herdr, rig) => {
  const [named] = [herdr.bare({ name: "reviewer" }), herdr.bare({ status: "working" }), herdr.bare()];
  assert.deepEqual(await rig.sync(), ["reviewer idle", "w1:p2 working"]);
  assert.deepEqual(await rig.sync(), []);
  herdr.setStatus(named, "working", "idle");
  assert.deepEqual(await rig.sync(), ["reviewer working", "reviewer done"]);
  for (const status of ["unknown", "idle"] as const) {
    herdr.setStatus(named, status);
    assert.deepEqual(await rig.sync(), []);
  }
  herdr.setSession(named, "s1");
  assert.deepEqual(await rig.sync(), ["reviewer done"]);
  herdr.forget(named);
  assert.deepEqual(await rig.sync(), ["reviewer ended"]);
  const [{ agent, session, cwd }] = await rig.agents();
  assert.deepEqual([agent, session, cwd], ["claude", "s1", named.cwd]);
  herdr.bare({ session: "s1" });
  assert.deepEqual(await rig.sync(), ["reviewer removed", "reviewer idle"]);
});

mirroring("another agent's changes give no turn to this one", async (herdr, rig) => {
  const [other, own] = [herdr.bare({ name: "other" }), herdr.bare({ name: "own" })];
  await rig.sync();
  const cases = [["blocked", ["own blocked"]], ["idle", ["own done"]], ["unknown", []], ["idle", []]] as const;
  for (const [status, written] of cases) {
    herdr.setStatus(other, "working", "idle");
    herdr.setStatus(own, status);
    assert.deepEqual(await rig.sync(), ["other working", "other done", ...written], status);
  }
});

mirroring("an agent that passes through idle on its way out has not finished a turn", async (herdr, rig) => {
  const pane = herdr.bare({ status: "working" });
  await rig.sync();
  herdr.setStatus(pane, "idle");
  let asked = 0;
  herdr.fault = () => void (++asked === 2 && (herdr.forget(pane)));
  assert.deepEqual(await rig.sync(), ["w1:p1 ended"]);
});

mirroring("an agent takes herdr's name if it is free, and keeps it when herdr drops it", async (herdr, rig) => {
  await rig.report({ id: "taken", state: "working" });
  const pane = herdr.bare({ name: "taken" });
  assert.deepEqual(await rig.sync(), ["w1:p1 idle"]);
  herdr.rename(pane, "builder");
  assert.deepEqual(await rig.sync(), ["w1:p1 removed", "builder idle"]);
  herdr.rename(pane, undefined);
  herdr.move(pane, "other");
  assert.deepEqual(await rig.sync(), []);
});

mirroring("a name given during a turn takes effect after the turn's waiters have woken", async (herdr, rig) => {
  const pane = herdr.bare({ status: "working" });
  await rig.sync();
  herdr.rename(pane, "builder");
  assert.deepEqual(await rig.sync(), []);
  herdr.setStatus(pane, "idle");
  assert.deepEqual(await rig.sync(), ["w1:p1 done"]);
  assert.deepEqual(await rig.sync(), ["w1:p1 removed", "builder done"]);
});

mirroring("an agent that reports for itself is neither overridden nor doubled", async (herdr, rig) => {
  const pane = herdr.bare({});
  await rig.sync();
  await rig.reportFrom(pane, { id: "ada", state: "blocked" });
  assert.deepEqual(await rig.sync(), ["w1:p1 removed"]);
  herdr.setStatus(pane, "working");
  herdr.rename(pane, "ada");
  herdr.move(pane, "other");
  assert.deepEqual(await rig.sync(), []);
  await rig.report({ id: "ada", state: "ended" });
  assert.deepEqual(await rig.sync(), []);
  assert.deepEqual(await rig.ids(), ["ada"]);
});

mirroring("a report that arrives while herdr is being asked does not double a moved agent", async (herdr, rig) => {
  const pane = herdr.bare({});
  const inherited = { ...pane };
  await rig.report({ id: "ada", state: "idle", place: herdr.ref(pane) });
  await rig.sync();
  herdr.move(pane, "other");
  const command = herdr.command.bind(herdr);
  herdr.command = async (socket, args) => {
    herdr.command = command;
    await rig.reportFrom(inherited, { id: "ada", state: "working" });
    return await command(socket, args);
  };
  assert.deepEqual(await rig.sync(), ["ada working"]);
  assert.deepEqual(await rig.sync(), []);
});

mirroring("an answer that did not ask where a pane went does not prove it gone", async (herdr, rig) => {
  const pane = herdr.bare({});
  const inherited = { ...herdr.ref(pane), instance: "" };
  herdr.move(pane, "other");
  assert.equal((await snapshots([herdr.ref(pane)], rig.outside.env)).pane(inherited).status, "unknown");
});

mirroring("a record that a command made gets its state from herdr, under its own name", async (herdr, rig) => {
  const [spawned, registered] = [herdr.bare({ name: "other" }), herdr.bare({ name: "shop-qa", status: "working" })];
  await rig.report({ id: "Shop/API", state: "unknown", place: herdr.ref(spawned) });
  await rig.reportFrom(registered, { id: "Shop/QA", state: "idle" });
  assert.deepEqual(await rig.sync(), ["Shop/API idle", "Shop/QA working"]);
  herdr.setStatus(registered, "idle");
  assert.deepEqual(await rig.sync(), ["Shop/QA done"]);
});

mirroring("a dialog that outlasts its answer shows as blocked again", async (herdr, rig) => {
  herdr.bare({ status: "blocked" });
  await rig.sync();
  await rig.report({ id: "w1:p1", state: "working" });
  assert.deepEqual(await rig.sync(), []);
  rig.world.advance(5000);
  assert.deepEqual(await rig.sync(), ["w1:p1 blocked"]);
});

mirroring("after a restart a session keeps its name, and a reused pane id inherits nothing", async (herdr, rig) => {
  const survivor = herdr.bare({ name: "kept", session: "s1" });
  const workspace = "other";
  herdr.bare({ name: "lost" }, { workspace });
  await rig.reportFrom(herdr.bare({}, { workspace }), { id: "ada", state: "idle" });
  await rig.sync();
  herdr.closeWorkspace("w2");
  await herdr.restart();
  for (const _ of [1, 2]) herdr.bare({}, { workspace });
  assert.deepEqual(await rig.sync(), ["kept idle", "lost ended", "ada ended", "w2:p1 idle", "w2:p2 idle"]);
  const places = (await rig.agents()).slice(0, 3).map(({ place }) => place!);
  const seen = await snapshots(places, rig.outside.env);
  assert.deepEqual(places.map((place) => seen.pane(place).status), ["gone", "present", "gone"]);
  assert.deepEqual(places[1], herdr.ref(survivor));
});

mirroring("after a reboot, the process of the last boot keeps no agent from its session", async (herdr, rig) => {
  const own = processRef(Deno.pid, rig.outside.env)!;
  const process = { ...own, started: "earlier", space: own.space.replace(/[\da-f-]{36}/, crypto.randomUUID()) };
  const pane = herdr.bare({ name: "kept", session: "s-1" });
  herdr.bare({ name: "lost" });
  await rig.sync();
  await rig.outside.store.transact(async (tx) => {
    for (const trace of await tracesOf(tx, herdr.ref(pane))) saveTrace(tx, herdr.ref(pane), { ...trace, process });
  });
  await herdr.restart();
  assert.deepEqual(await rig.sync(), ["kept idle", "lost ended"]);
});
