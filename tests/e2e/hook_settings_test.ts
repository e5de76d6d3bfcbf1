import assert from "node:assert/strict";
import { recordOf, replyOf } from "../hook/program_driver.ts";
import { e2e, type Sandbox } from "../support/e2e.ts";

const CLAIM = ["thread", "claim", "path:src/**", "--ttl", "30m", "--as", "bob"];
const TOO_LONG = "x".repeat(5000);

async function isDenied(bus: Sandbox, env: Record<string, string>, session = "s") {
  const edit = { tool_name: "Edit", tool_input: { file_path: "src/a.ts" } };
  const stdin = JSON.stringify({ hook_event_name: "PreToolUse", session_id: session, cwd: bus.cwd, ...edit });
  return replyOf(await bus.run(["hook"], { env, stdin }))?.hookSpecificOutput.permissionDecision === "deny";
}

e2e("with a bad setting a hook still guards and reports", async (bus) => {
  await bus.ok(CLAIM);
  const settings: Record<string, string>[] = [
    { MUXBUS_MAX_AGE: "3 days" },
    { HERDLET_BLOCKED_REEMIT: "often", MUXBUS_PRUNE_INTERVAL: "1 hour" },
    { MUXBUS_THREAD: "Not An Id", BERMUDA_THREAD: TOO_LONG },
    { MUXBUS_ID: TOO_LONG, HERDLET_ID: TOO_LONG, MUXBUS_JOB_ID: TOO_LONG },
    { MUXBUS_PID: TOO_LONG },
    { MUXBUS_HOST: TOO_LONG },
    { MUXBUS_SOCKET: bus.cwd },
  ];
  for (const [index, env] of settings.entries()) {
    assert.ok(await isDenied(bus, env, `s${index}`), Object.keys(env).join());
    assert.equal((await recordOf(bus, `s${index}`)).state, "working", Object.keys(env).join());
  }
});

e2e("only a switch that is on skips the hook", async (bus) => {
  await bus.ok(CLAIM);
  for (const value of ["0", "false", "No", " OFF "]) assert.ok(await isDenied(bus, { MUXBUS_SKIP: value }), value);
  assert.ok(await isDenied(bus, { HERDLET_SKIP: "0" }));
  assert.ok(await isDenied(bus, { MUXBUS_SKIP: "0", HERDLET_SKIP: "1" }));
  for (const value of ["1", "true", "please"]) assert.ok(!await isDenied(bus, { MUXBUS_SKIP: value }), value);
});

e2e("commands and doctor name a bad setting, and those for threads and leases still work", async (bus) => {
  const env = { MUXBUS_MAX_AGE: "3 days" };
  const named = /^muxbus: MUXBUS_MAX_AGE is "3 days"; set it to a number of seconds, or to 0 for never\n$/;
  const exits = async (code: number, args: string[]) => {
    const result = await bus.run(args, { env });
    assert.equal(result.code, code, args.join(" "));
    assert.match(result.stderr, named, args.join(" "));
  };
  for (const args of [CLAIM, ["thread", "post", "--as", "bob", "hi"], ["thread", "status"]]) await exits(0, args);
  for (const line of ["list", "report --id a --state idle", "export", "serve"]) await exits(1, line.split(" "));
  assert.match((await bus.run(["guard", "src/a.ts", "--as", "ada"], { env })).stderr, /held by bob/);
  assert.match((await bus.run(["doctor"], { env })).stdout, /^fail +settings +MUXBUS_MAX_AGE is "3 days"$/m);
});
