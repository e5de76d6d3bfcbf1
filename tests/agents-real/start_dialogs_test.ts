import assert from "node:assert/strict";
import { run } from "../../scripts/lib/run.ts";
import { eachAgent } from "./rig.ts";
import { Member } from "./rig/member.ts";

for (const answerer of ["a person", "approve"]) {
  eachAgent(`spawned, it is blocked at each dialog until ${answerer} answers, and then idle`, async (agent, bus) => {
    const member = new Member("ada", agent, bus);
    // Codex asks only about a repository.
    await run("git", ["init", "-q", bus.cwd]);
    await agent.seed({ trusted: false });
    await member.muxbus("setup");
    for (const pair of Object.entries(agent.variables())) await agent.tmux.run("set-environment", "-g", ...pair);
    const env = await agent.tmux.envOf(agent.tmux.pane);
    // In one of the two runs, the command does not say which program it starts.
    const command = answerer === "approve"
      ? [agent.name]
      : ["sh", "-c", `${agent.name} ${agent.driver.args.join(" ")}`];
    agent.pane = (await bus.ok(["spawn", "--id", "ada", "--window", "ada", "--", ...command], { env })).stdout.trim();

    for (const dialog of [/trust/i, ...agent.driver.review ? [agent.driver.review.shows] : []]) {
      await agent.shows(dialog, 90_000);
      await member.reaches("blocked");
      assert.match((await bus.run(["send", "--id", "ada", "hello"])).stderr, /typed nothing/);
      const { key, label } = (await agent.menu()).options.find(({ label }) => /^(Yes|Trust)/.test(label))!;
      if (answerer === "approve") await member.muxbus("approve", "--id", "ada", "--option", key);
      else await agent.choose(new RegExp(`^${label.slice(0, 9)}`));
    }
    assert.equal((await member.reaches("idle")).message, null);
    await member.turn("say hello");
  }, { needs: "a trust dialog", skip: { qwen: "it reports its start before its trust dialog, and its end after" } });
}
