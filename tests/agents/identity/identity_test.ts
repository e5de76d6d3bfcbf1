import assert from "node:assert/strict";
import { formatIdentity, namedCaller, sameHolder } from "../../../src/agents/identity/identity.ts";

/** Asserts that each variable wins over all that follow it. */
function assertOrder(variables: string[], pick: (env: Record<string, string>) => string | undefined) {
  variables.forEach((first, index) => {
    assert.equal(
      pick(Object.fromEntries(variables.slice(index).map((name) => [name, `from ${name}`]))),
      `from ${first}`,
    );
  });
}

Deno.test("a name comes from --as, then the job, then the variables in their order", () => {
  assert.equal(namedCaller({ BERMUDA_JOB_ID: "job" }, " ada ")?.identity.name, "ada");
  assertOrder([
    "MUXBUS_JOB_ID",
    "BERMUDA_JOB_ID",
    "MUXBUS_ID",
    "BERMUDA_THREAD_AGENT",
    "BERMUDA_ROOM_AGENT",
    "HERDLET_ID",
  ], (env) => namedCaller(env)?.identity.name);
});

Deno.test("no name is guessed from the user, the pid or a blank", () => {
  assert.equal(namedCaller({ USER: "root", CLAUDE_PID: "7", MUXBUS_ID: " " }, ""), undefined);
});

Deno.test("a pid comes from the overrides, then the agent, then the pane", () => {
  assertOrder(
    ["MUXBUS_PID", "BERMUDA_PID", "CLAUDE_PID", "HERDR_PANE_ID", "TMUX_PANE"],
    (env) => namedCaller(env, "ada")?.identity.pid,
  );
});

Deno.test("tmux panes inside one herdr pane are different holders", () => {
  assert.equal(
    namedCaller({ HERDR_PANE_ID: "w1:p1", TMUX_PANE: "%4", TERM: "tmux-256color" }, "ada")?.identity.pid,
    "%4",
  );
});

Deno.test("two runs of one job are two holders", () => {
  const run = (dir: string) => namedCaller({ BERMUDA_JOB_ID: "nightly", BERMUDA_RUN_DIR: dir })!.identity;
  assert.equal(formatIdentity(run("/runs/r1/")), "nightly (r1)");
  assert.ok(sameHolder(run("/runs/r1/"), run("/runs/r1")));
  assert.ok(!sameHolder(run("/runs/r1"), run("/runs/r2")));
});

Deno.test("pids must agree only when both identities have one", () => {
  const ada = (pid: string) => ({ name: "ada", job: "", run: "", pid });
  assert.deepEqual(["1", "2", ""].map((pid) => sameHolder(ada("1"), ada(pid))), [true, false, true]);
  assert.ok(!sameHolder(ada(""), { ...ada(""), name: "bob" }));
});
