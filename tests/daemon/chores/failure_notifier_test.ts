import assert from "node:assert/strict";
import type { HistoryEntry } from "../../../src/agents/history/entry.ts";
import { type Agent, mergeReport, withCrash } from "../../../src/agents/registry/agent.ts";
import { askServers, planNotification, type Situation } from "../../../src/daemon/chores/failure_notifier.ts";
import type { PaneRef } from "../../../src/panes/pane.ts";
import { HOUR } from "../../../src/platform/duration.ts";

const now = new Date(2026, 0, 15, 12).getTime();
const place: PaneRef = { host: "here", mux: "tmux", socket: "/s", instance: "1", id: "%1" };
const working = (id: string, position: number) =>
  mergeReport(undefined, { id, state: "working", place }, position, now);
const crashed = (agent: Agent) => withCrash(agent, 9, now);
const died = (id: string): HistoryEntry => ({ id, kind: "died", failure: "crash", place, at: now, seq: 1 });
const serverWith = (instance: string): Situation["seen"] => ({
  server: () => ({ status: "answered", instance, panes: [], workspaces: [] }),
});
const silent: Situation["seen"] = { server: () => ({ status: "unreachable", reason: "it hangs" }) };
const [ada, bob] = [working("ada", 1), working("bob", 2)];

/** One round, in which the failures that are `due` have their turn. */
function plan(due: HistoryEntry[], situation: Partial<Situation>) {
  let { told = { covered: [] } } = situation;
  const notifications = due.flatMap((entry) => {
    const planned = planNotification(entry, {
      failures: due,
      agents: [],
      seen: serverWith("2"),
      now,
      ...situation,
      told,
    });
    told = planned?.cover ?? told;
    return planned?.notification ?? [];
  });
  return { kinds: notifications.map(({ kind }) => kind), texts: notifications.map(({ text }) => text), told };
}

Deno.test("a lost server is told once, though its crashes come in two rounds", () => {
  const first = plan([died("ada")], { agents: [crashed(ada), bob] });
  assert.match(first.texts.join("\n"), /^the tmux server is gone, with 2 agents: ada, bob;[^\n]*$/);
  const second = plan([died("bob")], { agents: [ada, bob].map(crashed), told: first.told });
  assert.deepEqual(second.kinds, []);
});

Deno.test("a lost server is told once, though some of its agents die and are resumed between two rounds", () => {
  const failures = ["ada", "bob", "cy"].map(died);
  const first = plan(failures.slice(0, 1), { failures });
  assert.match(first.texts.join("\n"), /^the tmux server is gone, with 3 agents: ada, bob, cy;[^\n]*$/);
  assert.deepEqual(plan(failures.slice(1), { told: first.told }).kinds, []);
});

Deno.test("a server that was told of as lost hides no crash of a later run, even under the same pid", () => {
  const failures = ["ada", "bob"].map(died);
  const { told } = plan(failures, {});
  const moved = failures.map((entry) => ({ ...entry, place: { ...place, instance: "2" } }));
  assert.deepEqual(plan(moved, { told, seen: serverWith("3") }).kinds, ["server"]);
  assert.deepEqual(plan(failures, { told, seen: serverWith("1") }).kinds, ["crash", "crash"]);
  const later = failures.map((entry) => ({ ...entry, at: now + HOUR }));
  assert.deepEqual(plan(later, { told, now: now + HOUR }).kinds, ["server"]);
});

Deno.test("a lost server is told once, though its agents are back already", () => {
  const agents = [ada, bob].map((agent) => ({ ...agent, place: { ...place, instance: "2" } }));
  assert.deepEqual(plan([died("ada"), died("bob")], { agents }).kinds, ["server"]);
});

Deno.test("a lost server is told once, though its successor does not answer in the second round", () => {
  const { told } = plan([died("ada")], { agents: [crashed(ada), bob] });
  assert.deepEqual(plan([died("bob")], { told, seen: silent }).kinds, []);
});

Deno.test("a server is asked a second time only if it gave no answer", async () => {
  const answered = serverWith("2");
  for (const [first, second, taken] of [[silent, answered, answered], [answered, silent, answered]]) {
    const answers = [first!, second!];
    assert.equal(await askServers([place], () => Promise.resolve(answers.shift()!)), taken);
  }
});

Deno.test("crashes in a server that runs, or cannot be asked, are told one by one", () => {
  for (const seen of [serverWith("1"), silent]) {
    assert.deepEqual(plan([died("ada"), died("bob")], { agents: [ada, bob].map(crashed), seen }).kinds, [
      "crash",
      "crash",
    ]);
  }
});

Deno.test("an old failure is told only while it stands, with the reset time that is known by then", () => {
  const at = now - HOUR;
  const limit = (id: string): HistoryEntry => ({ id, kind: "failed", failure: "limit", at, seq: 1 });
  const agents = [{ ...ada, failure: { kind: "limit" as const, at, resetsAt: now + HOUR } }, bob];
  assert.deepEqual(plan([limit("ada"), limit("bob")], { agents }).texts, ["ada hit a usage limit (until 13:00)"]);
});
