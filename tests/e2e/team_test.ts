import assert from "node:assert/strict";
import { hook } from "../hook/program_driver.ts";
import { e2e } from "../support/e2e.ts";

e2e("a lead and its workers hear each other's events across windows, and a stranger hears none", async (bus) => {
  const tmux = await bus.tmux();
  const envs = { lead: { ...await tmux.envOf(tmux.pane), MUXBUS_ID: "lead" } } as Record<string, typeof bus.env>;
  const spawn = async (id: string, env: typeof bus.env) => {
    const pane = (await bus.ok(["spawn", "--id", id, "--window", id, "--", "sleep", "600"], { env })).stdout.trim();
    envs[id] = { ...await tmux.envOf(pane), MUXBUS_ID: id };
  };
  await spawn("ada", envs.lead!);
  await spawn("bob", envs.lead!);
  await spawn("stranger", await tmux.envOf(tmux.pane).then((env) => ({ ...env, MUXBUS_ID: "other" })));
  const heard = async (event: string) => {
    const told: Record<string, string[]> = {};
    for (const id of Object.keys(envs)) {
      const text = (await hook(bus, id, event, { source: "startup" }))?.hookSpecificOutput.additionalContext ?? "";
      told[id] = [...text.matchAll(/event from \S+: "(.*)"/g)].map(([, body]) => body);
    }
    return told;
  };
  const post = (id: string, text: string) => bus.ok(["thread", "event", text], { env: envs[id] });

  await post("lead", "frozen");
  assert.deepEqual(await heard("SessionStart"), { lead: [], ada: ["frozen"], bob: ["frozen"], stranger: [] });
  await post("lead", "thawed");
  await post("ada", "merged");
  await post("stranger", "unrelated");
  assert.deepEqual(await heard("UserPromptSubmit"), {
    lead: ["merged"],
    ada: ["thawed"],
    bob: ["thawed", "merged"],
    stranger: [],
  });
});
