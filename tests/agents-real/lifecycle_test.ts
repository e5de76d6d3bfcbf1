import assert from "node:assert/strict";
import { eachAgent } from "./rig.ts";
import { Member } from "./rig/member.ts";
import { continueTalk, shareVariables, untilFirstAnswer, untilNoProcess } from "./rig/team.ts";

const FIRST = "count the green herons";

eachAgent("started by hand, it is resumed with its flags after a tmux restart, and stopped", async (agent, bus) => {
  const member = new Member("ada", agent, bus);
  const { model, tmux } = agent;
  const stop = async (...flags: string[]) => (await bus.json(["stop", "--id", "ada", "--json", ...flags])).stopped;
  const panes = () => tmux.run("list-panes", "-a", "-F", "#{pane_id}");
  await member.muxbus("setup");
  await shareVariables(agent, bus);
  model.script({ say: "Seven herons." });
  const { review, prompted } = agent.driver;
  await agent.start({ as: "ada", args: prompted(FIRST), ready: review?.shows ?? "Seven" });
  if (review) await agent.choose(review.option);
  await untilFirstAnswer(member);
  const { session } = await member.record();
  assert.match((await bus.run(["resume", "--id", "ada"])).stderr, /still running/);

  await tmux.restart();
  await untilNoProcess(bus, "ada");
  assert.match(await member.muxbus("resume", "--all"), /^resume sent to %1: /);
  await continueTalk(member, FIRST, bus.cwd);
  assert.equal((await member.record()).session, session);

  await member.muxbus("thread", "claim", "db", "--as", "ada");
  assert.deepEqual(await stop(), [{ id: "ada", by: "command", released: ["db"] }]);
  await untilNoProcess(bus, "ada");
  assert.deepEqual([await panes(), await member.muxbus("resume", "--all")], ["%0", "no agent has died\n"]);

  // Once more, at a shell, which a stop in mid-turn must leave.
  await bus.ok(["resume", "--id", "ada", "--pane", "%0"], { env: await tmux.envOf("%0") });
  await continueTalk(member, FIRST, bus.cwd);
  const thinking = model.hold();
  await member.muxbus("send", "--id", "ada", "think it over");
  await thinking.reached();
  assert.match((await bus.run(["stop", "--id", "ada"])).stderr, /in the middle of a turn/);
  assert.equal((await stop("--force")).length, 1);
  await untilNoProcess(bus, "ada");
  const { state, failure } = (await bus.json(["get", "--id", "ada"])).result;
  assert.deepEqual([state, failure, await panes()], ["ended", null, "%0"]);
});

eachAgent("killed before its first prompt, it is started afresh, and can be stopped at once", async (agent, bus) => {
  const member = new Member("ada", agent, bus);
  await member.muxbus("setup");
  await shareVariables(agent, bus);
  const trusted = agent.driver.review ? [agent.driver.review.flag] : [];
  const env = await agent.tmux.envOf(agent.tmux.pane);
  await bus.ok(["spawn", "--id", "ada", "--", agent.name, ...agent.driver.args, ...trusted], { env });
  await member.reaches("idle");
  await agent.tmux.restart();
  await untilNoProcess(bus, "ada");
  assert.match((await bus.ok(["resume", "--all"])).stderr, /ada has no conversation on record/);
  assert.equal(await member.muxbus("stop", "--id", "ada"), "ada: stopped\n");
  await untilNoProcess(bus, "ada");
});
