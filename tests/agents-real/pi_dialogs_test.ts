import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { eachAgent } from "./rig.ts";
import { Member } from "./rig/member.ts";

const GATE = `export default (pi) => pi.on("tool_call", async ({ input }, ctx) =>
  await ctx.ui.confirm("Run it?", input.command) ? undefined : { block: true, reason: "refused" });`;

eachAgent("an extension's dialog blocks it, and only a named option answers", async (agent, bus) => {
  const member = new Member("ada", agent, bus);
  await member.muxbus("setup");
  await Deno.writeTextFile(join(agent.configDir, "extensions", "gate.js"), GATE);
  await member.join();
  for (const [file, option] of [["refused.txt", "2"], ["allowed.txt", "1"]] as const) {
    agent.model.script({ shell: `touch ${file}` }, { say: "Over." });
    const { state, message } = await member.sendAndWait(`make ${file}`);
    assert.deepEqual([state, message], ["blocked", "awaiting an answer: Run it?"]);
    await agent.menu();
    assert.match((await bus.run(["send", "--id", "ada", "words"])).stderr, /typed nothing/);
    assert.match((await bus.run(["approve", "--id", "ada"])).stderr, /pressed nothing/);
    await member.muxbus("approve", "--id", "ada", "--option", option);
    await member.reaches("done");
    assert.equal(existsSync(join(bus.cwd, file)), option === "1");
  }
}, { only: "pi" });
