import assert from "node:assert/strict";
import { mergeReport } from "../../../src/agents/registry/agent.ts";
import { type CrashFacts, endsByCrash, hasCrashed } from "../../../src/agents/status/crash.ts";
import { hasFailedToResume } from "../../../src/agents/status/notice_crashes.ts";
import type { PaneInfo, SnapshotResult } from "../../../src/panes/multiplexer.ts";
import type { PaneRef } from "../../../src/panes/pane.ts";
import { judgePane } from "../../../src/panes/snapshots.ts";
import { processRef } from "../../../src/platform/process/processes.ts";

const env = { MUXBUS_HOST: "here" };
const place: PaneRef = { host: "here", mux: "tmux", socket: "/s", instance: "1", id: "%1" };
const alive = processRef(Deno.pid, env)!;
const exited = { ...alive, started: "earlier" };
const STOPPED: SnapshotResult = { status: "stopped" };
const SILENT: SnapshotResult = { status: "unreachable", reason: "it hangs" };
const EMPTY: SnapshotResult = { status: "answered", instance: "1", panes: [], workspaces: [] };
const hooked = { agent: "claude", hooked: true, state: "idle" };
const detected = { agent: "claude", place: { ...place, mux: "herdr" as const }, process: exited };
const hosting = { job: "j", status: "/f", process: alive };

const CASES: [string, Partial<CrashFacts>, SnapshotResult, boolean][] = [
  ["its program has exited with no hook", { ...hooked, process: exited }, SILENT, true],
  ["its pane has closed", hooked, EMPTY, true],
  ["the machine has been rebooted", { ...hooked, process: { ...alive, space: "another boot" } }, STOPPED, true],
  ["its server cannot be asked", hooked, SILENT, false],
  ["its program runs on without its pane", { ...hooked, process: alive }, STOPPED, false],
  ["its session runs on in a host", { ...hooked, process: exited, memory: { hosting } }, EMPTY, false],
  ["it has ended", { ...hooked, state: "ended", process: exited }, STOPPED, false],
  ["it was stopped", { ...hooked, stopped: true, process: exited }, STOPPED, false],
  ["its crash is known", { ...hooked, dead: true, process: exited }, STOPPED, false],
  ["it has left a shared server at rest", { ...hooked, process: exited, memory: { host: 7 } }, EMPTY, false],
  ["a script has died at work", { state: "working" }, EMPTY, true],
  ["a script has left after its work", { state: "done" }, EMPTY, false],
  ["a coding agent has died while starting", { state: "unknown", agent: "codex" }, EMPTY, true],
  ["a spawned command that never reports has ended", { state: "unknown" }, EMPTY, false],
  ["a detected agent has left", { ...detected, state: "working" }, EMPTY, false],
  ["a detected agent's server has stopped", { ...detected, state: "idle" }, STOPPED, true],
];

Deno.test("only a proved death with no clean exit is a crash", () => {
  for (const [name, facts, answer, expected] of CASES) {
    const seen = { server: () => answer, pane: (ref: PaneRef) => judgePane(ref, answer) };
    assert.equal(hasCrashed({ state: "idle", agent: null, place, ...facts }, seen, env), expected, name);
  }
});

Deno.test("an end that is reported after its program has gone is a crash only if the server has gone too", () => {
  const endsIn = (serverPid: number, facts: Partial<CrashFacts> = {}) =>
    endsByCrash({ ...hooked, process: exited, place: { ...place, instance: String(serverPid) }, ...facts }, {}, env);
  const noSuchPid = 2 ** 22 + 1;
  assert.deepEqual([endsIn(Deno.pid), endsIn(noSuchPid), endsIn(noSuchPid, { stopped: true })], [false, true, false]);
});

Deno.test("a program that waits for the hook of a clean exit, and has gone before it, has crashed", () => {
  const gone = { ...hooked, process: exited, place: { ...place, instance: String(Deno.pid) } };
  const ends = [gone, { ...gone, stopped: true as const }].map((agent) => endsByCrash(agent, { awaited: true }, env));
  assert.deepEqual(ends, [true, false]);
});

Deno.test("a resumed agent has crashed if its pane is back at the shell, once it has had time to start", () => {
  const failed = (command: string, now: number, state = "unknown") => {
    const agent = mergeReport(undefined, { id: "ada", state, agent: "claude", session: "s", place }, 1, 0);
    return hasFailedToResume(agent, { pane: () => ({ status: "present", info: { command } as PaneInfo }) }, now);
  };
  assert.equal(failed("bash", 11_000), true);
  assert.deepEqual([failed("bash", 1000), failed("claude", 11_000), failed("bash", 11_000, "idle")], [
    false,
    false,
    false,
  ]);
});
