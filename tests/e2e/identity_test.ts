import assert from "node:assert/strict";
import { assertRefused } from "../cli/refusal.ts";
import { e2e } from "../support/e2e.ts";

e2e("a write needs an identity, and a read does not", async (bus) => {
  bus.env.USER = "ada";
  for (const args of [["post", "hello"], ["claim", "db"], ["whoami"]]) {
    await assertRefused(bus, ["thread", ...args], 1, /no identity; pass --as/);
  }
  assert.equal((await bus.ok(["thread", "log"])).stdout, "global is empty\n");
  assert.equal((await bus.ok(["thread", "status"])).stdout, "nothing is claimed\n");
});

e2e("whoami shows the identity and the rule that gave its pid", async (bus) => {
  const person = await bus.ok(["thread", "whoami"], { env: { BERMUDA_ROOM_AGENT: "ada", CLAUDE_PID: "5095" } });
  assert.match(person.stdout, /^identity +ada#5095\nname +ada\npid +5095\npid source +\$CLAUDE_PID\noverride +\S/);
  const job = await bus.ok(["thread", "whoami"], { env: { BERMUDA_JOB_ID: "nightly", BERMUDA_RUN_DIR: "/runs/r7" } });
  assert.match(job.stdout, /^identity +nightly \(r7\)\nname +nightly\njob +nightly\nrun +r7\npid +\S/);
});

e2e("one shell is one holder across its commands, and another shell of that name is not", async (bus) => {
  bus.env.MUXBUS_ID = "ada";
  const first = await bus.sh("muxbus thread claim a && muxbus thread release a && muxbus thread claim b; exit");
  assert.equal(first.code, 0, first.stderr);
  await assertRefused(
    bus,
    ["thread", "release", "b"],
    1,
    /b is not held by ada#\d+: it is held by ada#\d+.*another shell or pane/,
  );
});

e2e("a shell with no name is the agent that is registered in its pane", async (bus) => {
  const tmux = await bus.tmux();
  const env = await tmux.envOf(tmux.pane);
  await bus.ok(["report", "--state", "idle"], { env: { ...env, MUXBUS_ID: "shop/builder" } });
  assert.match((await bus.ok(["thread", "whoami"], { env })).stdout, /^identity +shop\/builder#%0\n/);
  await assertRefused(bus, ["thread", "whoami"], 1, /no identity/, { env: await tmux.envOf(await tmux.newPane()) });
});
