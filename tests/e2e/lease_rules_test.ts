import assert from "node:assert/strict";
import { payload, Program, replyOf } from "../hook/program_driver.ts";
import { Crew } from "../mentions/crew.ts";
import { e2e, until } from "../support/e2e.ts";

const RULES = `[[lease]]
resource = "tests"
commands = ["npm test"]
slots = many

[[lease]]
resource = "browser"
tools = ["mcp__playwright__*"]
`;

e2e("a rule denies a second agent, which is woken when the holder is killed in mid-call", async (bus) => {
  await bus.sh("git init -q");
  await Deno.writeTextFile(`${bus.cwd}/.muxbus.toml`, RULES);
  const crew = await Crew.start(bus);
  const [ada, bob] = await Promise.all([Program.start(bus, crew.tmux, "MUXBUS_ID=ada"), crew.agent("bob")]);
  const call = { cwd: bus.cwd, tool_name: "mcp__playwright__click", tool_input: {} };
  assert.equal(await ada.hook("PreToolUse", "a", call), undefined);

  const env = { ...await crew.tmux.envOf(bob.pane), MUXBUS_ID: "bob" };
  const denial = replyOf(await bus.run(["hook", "--agent", "fake"], { env, stdin: payload("PreToolUse", "b", call) }))
    .hookSpecificOutput;
  assert.equal(denial.permissionDecision, "deny");
  assert.match(
    denial.permissionDecisionReason,
    /browser is held by ada#%\d+ .*\n.*\n.*thread claim '?browser'? --ttl 10m/,
  );
  await crew.report("bob", bob.pane, "idle");

  const status = await bus.ok(["thread", "status"]);
  assert.match(status.stdout, /^browser +ada#%\d+ .* while in use +for mcp__playwright__click$/m);
  assert.match(status.stderr, /\.muxbus\.toml:4: this is not valid TOML/);
  const { stdout } = await bus.run(["doctor"]);
  assert.match(stdout, /^fail +settings .*\.muxbus\.toml:4: this is not valid TOML$/m);
  assert.match(stdout, /^ok +rule +tests is taken for "npm test"$/m);

  await ada.crash();
  await until(() => bob.prompts.length > 0, "bob to be woken");
  await crew.drained();
  assert.deepEqual(bob.prompts.map((text) => text.split(".")[0]), ["[thread global] muxbus: browser is free now"]);
  assert.deepEqual(await bus.json(["thread", "log", "--all", "--json"]), []);
});
