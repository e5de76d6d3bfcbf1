import assert from "node:assert/strict";
import { declarationOf } from "../../../src/agents/identity/declaration.ts";
import { holderPidOf } from "../../../src/agents/identity/holder_pid.ts";
import { formatIdentity, sameHolder } from "../../../src/agents/identity/identity.ts";
import { resolveCaller } from "../../../src/agents/identity/resolve.ts";
import { applyReport } from "../../../src/agents/registry/records.ts";
import { currentPane } from "../../../src/panes/current_pane.ts";
import { registryTest } from "../rig.ts";
import { callerWith } from "./rig.ts";

type Env = Record<string, string>;

const IN_PANE = { TMUX: "/s,14,0", TMUX_PANE: "%0" };

/** Asserts that each variable wins over all that follow it. */
function assertOrder(variables: string[], pick: (env: Env) => string | undefined) {
  variables.forEach((first, index) => {
    assert.equal(
      pick(Object.fromEntries(variables.slice(index).map((name) => [name, `from ${name}`]))),
      `from ${first}`,
    );
  });
}

function pidOf(env: Env): string {
  return holderPidOf(callerWith(env), currentPane(env), undefined).fields.pid;
}

Deno.test("a name comes from --as, then the job, then the variables in their order", () => {
  assert.equal(declarationOf({ BERMUDA_JOB_ID: "job" }, { as: " ada " }).given?.name, "ada");
  assertOrder([
    "MUXBUS_JOB_ID",
    "BERMUDA_JOB_ID",
    "MUXBUS_ID",
    "BERMUDA_THREAD_AGENT",
    "BERMUDA_ROOM_AGENT",
    "HERDLET_ID",
  ], (env) => declarationOf(env).given?.name);
});

Deno.test("no name is guessed from the user, the pid or a blank", () => {
  assert.equal(declarationOf({ USER: "root", CLAUDE_PID: "7", MUXBUS_ID: " " }, { as: "" }).given, undefined);
});

Deno.test("a pid comes from the overrides, then the agent, then the pane", () => {
  assertOrder(["MUXBUS_PID", "BERMUDA_PID", "CLAUDE_PID", "HERDR_PANE_ID", "TMUX_PANE", "OPENCODE_PID"], pidOf);
});

Deno.test("tmux panes inside one herdr pane are different holders", () => {
  assert.equal(pidOf({ HERDR_PANE_ID: "w1:p1", TMUX_PANE: "%4", TERM: "tmux-256color" }), "%4");
});

registryTest("%0-2 has the lease that an older release stored as %0, but not that of today's %0", async (registry) => {
  const place = currentPane(IN_PANE)!;
  await registry.store.transact((tx) => applyReport(tx, { id: "%0-2", state: "idle", place }, registry.policy));
  const claimant = await (await resolveCaller(registry, callerWith(IN_PANE))).claimant();
  const stored = { name: "%0", job: "", run: "", pid: "%0" };
  assert.equal(claimant.name, "%0-2");
  assert.ok(sameHolder(claimant, stored));
  assert.ok(!sameHolder(claimant, { ...stored, pane: { ...place, socket: "/other" } }));
});

registryTest("two runs of one job are two holders", async (registry) => {
  const run = async (dir: string) =>
    (await resolveCaller(registry, callerWith({ BERMUDA_JOB_ID: "nightly", BERMUDA_RUN_DIR: dir }))).holder!;
  assert.equal(formatIdentity(await run("/runs/r1/")), "nightly (r1)");
  assert.ok(sameHolder(await run("/runs/r1/"), await run("/runs/r1")));
  assert.ok(!sameHolder(await run("/runs/r1"), await run("/runs/r2")));
});

registryTest("a client of the socket is only what its request says, whatever process serves it", async (registry) => {
  const daemon = { ...registry, env: { ...registry.env, ...IN_PANE, MUXBUS_ID: "daemon", MUXBUS_THREAD: "its" } };
  const silent = await resolveCaller(daemon, callerWith({}));
  assert.deepEqual([silent.holder, silent.pane, await silent.thread()], [undefined, undefined, { id: undefined }]);
  const named = await resolveCaller(daemon, callerWith({}), { as: "ada" });
  assert.deepEqual([named.holder, named.paneName()], [{ name: "ada", job: "", run: "", pid: "" }, undefined]);
  await assert.rejects(named.aliveCondition(), /cannot tell which process/);
  const full = await resolveCaller(daemon, callerWith({}), { as: "ada", pid: "7", thread: "shop" });
  assert.deepEqual([formatIdentity(full.holder!), await full.thread()], ["ada#7", { id: "shop" }]);
});

registryTest("names that were chosen in one pane stay apart, however its agent is renamed", async (registry) => {
  const report = { id: "two", state: "idle", place: currentPane(IN_PANE), formerIds: ["%0", "one"] };
  await registry.store.transact((tx) => applyReport(tx, report, registry.policy));
  const formerNames = async (as?: string) =>
    (await (await resolveCaller(registry, callerWith(IN_PANE), { as })).claimant()).formerNames;
  assert.deepEqual(await formerNames(), ["%0", "one"]);
  assert.deepEqual(await formerNames("two"), ["%0"]);
  assert.equal(await formerNames("one"), undefined);
});
