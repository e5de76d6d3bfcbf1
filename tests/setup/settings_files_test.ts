import assert from "node:assert/strict";
import { join } from "node:path";
import { moduleGraph } from "../../scripts/lib/module_graph.ts";
import { ROOT } from "../../scripts/lib/project.ts";
import type { Harness } from "../../src/harnesses/harness.ts";
import { DEFAULT_HARNESS } from "../../src/harnesses/harnesses.ts";
import { hookCommand } from "../../src/setup/hook_command.ts";
import { planInstall, planUninstall } from "../../src/setup/plan.ts";
import { setupStatus } from "../../src/setup/status.ts";
import { snapshot, withHome } from "./homes.ts";

const NEW_PROGRAM: Harness = {
  ...DEFAULT_HARNESS,
  kind: "newcomer",
  setup: {
    directory: { variable: "NEWCOMER_HOME", usual: ".newcomer" },
    jsonExtras: ["comment"],
    samplePrompt: {},
    hooks: ({ ownFile, mark, hookCommand }) =>
      ownFile("hooks", "hooks/muxbus.json", JSON.stringify({ note: mark, run: hookCommand })),
    allowList: ({ jsonFile, allowedCommands }) => [jsonFile("allow-list", "config.json", {
      add: (json) => json.get(["run", "free"]) ? json : json.insert(["run", "free"], allowedCommands),
      remove: (json, original) => json.takeOut(["run", "free"], original),
    })],
    skills: "skills",
    steps: [],
  },
};

Deno.test("a harness with settings in a form of its own is wired and unwired with the common tools alone", () =>
  withHome({ ".newcomer/config.json": '{ "theme": "dark" } // mine\n' }, (home) => {
    const before = snapshot(home.dir);
    planInstall(NEW_PROGRAM, home.caller, {}).apply();
    assert.equal(home.json(".newcomer/hooks/muxbus.json").run, hookCommand(NEW_PROGRAM));
    assert.match(home.read(".newcomer/config.json"), /"muxbus thread post"/);
    assert.ok(setupStatus(NEW_PROGRAM, home.caller).wired);
    planUninstall(NEW_PROGRAM, home.caller).apply();
    assert.deepEqual(snapshot(home.dir), before);
  }));

Deno.test("the table of harnesses loads no package and no built-in module, since every hook call loads it", async () => {
  const files = [...(await moduleGraph([join(ROOT, "src/harnesses/harnesses.ts")])).keys()];
  assert.ok(files.some((path) => path.endsWith("codex/sandbox.ts")));
  assert.deepEqual(files.filter((path) => /^(import (?!type)[^;]*)from "[^.]/m.test(Deno.readTextFileSync(path))), []);
});
