import assert from "node:assert/strict";
import { join } from "node:path";
import { McpClient } from "../mcp/client.ts";
import { quote, type Sandbox } from "../support/e2e.ts";
import { DRIVERS, eachAgent, type Step } from "./rig.ts";
import { Agent } from "./rig/agent.ts";
import { useTool } from "./rig/mcp.ts";
import { Member } from "./rig/member.ts";
import { until } from "./rig/until.ts";

const FILES = { resources: ["path:*.txt"] };

const use = (agent: Agent, tool: string, input = {}): Step => useTool(agent, tool, input, "muxbus");
const write = (path: string): Step => ({ write: { path, content: "mine\n" } });
const isWritten = (bus: Sandbox, path: string) => Deno.stat(join(bus.cwd, path)).then(() => true, () => false);
const agents = (bus: Sandbox) => bus.json<Record<string, string>[]>(["list", "--json"]);
const leases = (bus: Sandbox) => bus.json(["thread", "status", "--json"]);

eachAgent("over MCP it claims, is refused, hears news and releases, with another make", async (agent, bus) => {
  const other = new Agent(DRIVERS[(DRIVERS.indexOf(agent.driver) + 1) % DRIVERS.length]!, bus, agent.tmux);
  try {
    await other.seed();
    await bus.ok(["setup", "--mcp"]);
    const [ada, bob] = [new Member("", agent, bus), new Member("bob", other, bus)];
    for (const member of [ada, bob]) {
      const { args, env } = member.agent.driver.unattended;
      await member.join(args, env);
      await member.greet();
    }
    await using editor = await McpClient.start(bus, "editor");
    await editor.ok("news");

    await ada.turn("take the files", use(agent, "claim", { ...FILES, why: "rewrite" }), write("a.txt"));
    assert.ok(await isWritten(bus, "a.txt"), ada.toolAnswers().join("\n"));
    assert.match(await bob.turn("take them too", use(other, "claim", FILES)), /failed \(held\).*rewrite/);
    assert.match(await editor.fails("claim", FILES), new RegExp(`is held by ${ada.id}#`));
    await editor.ok("post", { text: "the port is now 81" });
    await bob.turn("look", use(other, "news"), use(other, "agents"));
    assert.equal(bob.timesHeard("the port is now 81"), 1);

    // Word of the free files wakes the one that was refused.
    other.model.script(use(other, "claim", FILES), { say: "Mine now." });
    await ada.turn(
      "let go",
      use(agent, "post", { text: "a.txt is new", thread: "global" }),
      use(agent, "release", FILES),
    );
    assert.equal(ada.timesHeard("the port is now 81"), 1);
    assert.match(await editor.ok("news"), /a\.txt is new/);
    await other.shows("Mine now.");
    assert.deepEqual((await leases(bus)).map(({ Holder }) => Holder.Name), ["bob"]);
    assert.deepEqual((await agents(bus)).map(({ id }) => id).sort(), [ada.id, "bob", "editor"]);
    await bob.reaches("done");
    await other.idle();
    await bob.muxbus("stop", "--id", "bob");
    await editor.ok("claim", FILES);
    await editor.ok("release", FILES);
  } finally {
    await other.dispose();
  }
});

eachAgent("with no hooks, its MCP session is the agent, needs no approval and ends with it", async (agent, bus) => {
  await bus.ok(["setup", agent.name, "--mcp"]);
  // Codex's hooks wait to be trusted, and the others do nothing.
  await Deno.remove(join(agent.configDir, "hooks.json")).catch(() => {});
  await agent.start({ as: "ada", env: { MUXBUS_SKIP: "1" }, columns: 120, rows: 40 });
  await agent.idle();
  await bus.ok(["thread", "event", "--as", "grace", "--key", "port", "the port is 81"]);
  agent.model.script(use(agent, "claim", FILES), { shell: "muxbus guard a.txt" }, { say: "Claimed." });
  await bus.ok(["send", "--id", agent.pane, "claim"], { env: await agent.tmux.envOf(agent.tmux.pane) });
  await agent.shows("Claimed.");
  const [claimed, guarded] = new Member("ada", agent, bus).toolAnswers();
  assert.match(claimed!, /claimed path:.* as ada#[^]*the port is 81/);
  assert.doesNotMatch(guarded!, /held by/);
  assert.deepEqual((await agents(bus)).map(({ id, agent }) => `${id} ${agent}`), ["ada mcp"]);

  await agent.idle();
  await agent.tmux.run("kill-pane", "-t", agent.pane);
  await until(async () => (await leases(bus)).length === 0, "the claim to end");
});

eachAgent("with no name, pane or terminal, a claim over MCP lets its own edit pass", async (agent, bus) => {
  await bus.ok(["setup", agent.name, "--mcp"]);
  const { oneTurn, review, unattended: { args, env } } = agent.driver;
  if (review) {
    await new Member("", agent, bus).join(args, env).then(() => agent.tmux.run("kill-pane", "-t", agent.pane));
  }
  agent.model.script(use(agent, "claim", FILES), write("a.txt"), use(agent, "agents"), { say: "Once." });
  const flags = agent.name === "codex" ? ["--sandbox", "danger-full-access"] : args;
  const line = agent.name === "codex" ? [...oneTurn, ...flags, "go"] : [...oneTurn, "go", ...flags];
  const { stderr } = await bus.sh(`${agent.name} ${line.map(quote).join(" ")}`, {
    env: { ...agent.variables(), ...env },
  });
  const answers = new Member("", agent, bus).toolAnswers().join("\n");
  assert.ok(await isWritten(bus, "a.txt"), answers + stderr);
  assert.match(answers, new RegExp(`\\(you, ${agent.name},`));
  assert.deepEqual([(await agents(bus)).map(({ agent }) => agent), await leases(bus)], [[agent.name], []]);
});
