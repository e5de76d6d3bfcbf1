import assert from "node:assert/strict";
import type { HistoryEntry } from "../../../src/agents/history/entry.ts";
import { type Agent, mergeReport, withCrash } from "../../../src/agents/registry/agent.ts";
import { planNotifications, type Situation } from "../../../src/daemon/chores/failure_notifier.ts";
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
const [ada, bob] = [working("ada", 1), working("bob", 2)];

function plan(failures: HistoryEntry[], situation: Partial<Situation>) {
  const { notifications, covered } = planNotifications(failures, {
    ...{ agents: [], seen: serverWith("2"), covered: [], now },
    ...situation,
  });
  return { kinds: notifications.map(({ kind }) => kind), texts: notifications.map(({ text }) => text), covered };
}

Deno.test("a lost server is told once, though its crashes come in two rounds", () => {
  const first = plan([died("ada")], { agents: [crashed(ada), bob] });
  assert.match(first.texts.join("\n"), /^the tmux server is gone, with 2 agents: ada, bob;[^\n]*$/);
  const second = plan([died("bob")], { agents: [ada, bob].map(crashed), covered: first.covered });
  assert.deepEqual(second.kinds, []);
});

Deno.test("a lost server is told once, though its agents are back already", () => {
  const agents = [ada, bob].map((agent) => ({ ...agent, place: { ...place, instance: "2" } }));
  assert.deepEqual(plan([died("ada"), died("bob")], { agents }).kinds, ["server"]);
});

Deno.test("crashes in a server that runs, or cannot be asked, are told one by one", () => {
  const silent: Situation["seen"] = { server: () => ({ status: "unreachable", reason: "it hangs" }) };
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
