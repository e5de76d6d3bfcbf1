import assert from "node:assert/strict";
import { hook } from "../hook/program_driver.ts";
import { Crew } from "../mentions/crew.ts";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { e2e, type Sandbox } from "../support/e2e.ts";
import { until } from "../support/until.ts";

async function told(bus: Sandbox, id: string, event: string, env = {}): Promise<string> {
  return (await hook(bus, id, event, {}, env))?.hookSpecificOutput.additionalContext ?? "";
}

e2e("a fact is stated, listed and withdrawn, and an agent that has moved and been renamed hears it", async (bus) => {
  const tmux = await bus.tmux();
  const [left, joined] = [await tmux.newWindow(), await tmux.newWindow()];
  const pane = (await tmux.run("split-window", "-dP", "-F#{pane_id}", "-t", left)).trim();
  const [env, inLeft, inJoined] = await Promise.all([pane, left, joined].map((id) => tmux.envOf(id)));
  const bob = async (env: object, ...args: string[]) =>
    (await bus.ok(["thread", ...args, "--as", "bob"], { env })).stdout;
  assert.match(
    await bob(inLeft, "event", "--key", "deploys", "--ttl", "2h", "frozen"),
    /#1 fact deploys \(ttl 2h\): frozen/,
  );
  await bob(inJoined, "event", "--key", "port", "8080");
  assert.match(await bob(inLeft, "facts"), /^SEQ .*\n1 +\S+ +deploys +bob\S* +\S+ +in 1h\S* +frozen\n$/);
  assert.match(await told(bus, "", "SessionStart", env), /Standing facts:\n.*"frozen"\nNothing/);
  await tmux.run("join-pane", "-d", "-s", pane, "-t", joined);
  await bus.ok(["thread", "register", "--as", "ada"], { env });
  assert.match(await bob(inLeft, "retract", "Deploys", "--why", "shipped"), /^withdrew event .*#1 fact deploys/);
  assert.match(
    await told(bus, "", "PostToolUse", env),
    /deploys #1 no longer stands \(withdrawn by bob\). It said: "frozen"\n.*"shipped"\n.*fact port #2 .*"8080"$/,
  );
  const [fact, withdrawal] = JSON.parse(await bob(inLeft, "log", "--json"));
  assert.deepEqual([fact.Key, fact.Ended, fact.EndedBy, withdrawal.Retracts], ["deploys", "withdrawn", 3, 1]);
});

e2e("an agent that had a fact typed to it hears of its end", async (bus) => {
  const crew = await Crew.start(bus);
  const ada = await FakeAgent.named(bus, crew.tmux, "ada");
  await bus.ok(["thread", "new", "shop"]);
  await bus.ok(["thread", "event", "--as", "bob", "--thread", "shop", "--key", "deploys", "@ada frozen"]);
  await until(() => ada.prompts.length > 0, "the mention");
  await bus.ok(["thread", "retract", "--as", "bob", "1"]);
  assert.match(await told(bus, "ada", "PostToolUse", await crew.tmux.envOf(ada.pane)), /deploys #1 no longer stands/);
});
