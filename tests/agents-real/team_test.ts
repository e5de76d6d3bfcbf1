import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { eachAgent } from "./rig.ts";
import { Agent } from "./rig/agent.ts";
import { codex } from "./rig/drivers/codex.ts";
import { gemini } from "./rig/drivers/gemini.ts";
import { Member } from "./rig/member.ts";
import { continueTalk, shareVariables, untilFirstAnswer, untilNoProcess } from "./rig/team.ts";
import { TIMEOUT, until } from "./rig/until.ts";

const taskOf = ({ agent }: Member) => `write the notes of ${agent.name}`;
const answerOf = ({ agent }: Member) => `The notes of ${agent.name} are written.\n\n- one\n- two`;

eachAgent("a lead runs it, Codex and Gemini CLI in worktrees, through the loss of tmux", async (claude, bus) => {
  const { tmux } = claude;
  const others = [codex, gemini].map((driver) => new Agent(driver, bus, tmux));
  const team = [claude, ...others].map((agent) => new Member(`shop/${agent.name}`, agent, bus));
  const worktreeOf = ({ agent }: Member) => `${bus.cwd}.worktrees/${agent.name}`;
  const env = { ...await tmux.envOf(tmux.pane), MUXBUS_ID: "shop/lead" };
  const lead = async (...args: string[]) => (await bus.ok(args, { env })).stdout;
  try {
    await bus.sh("git init -q && git -c user.name=T -c user.email=t@t commit -q --allow-empty -m Begin");
    for (const agent of others) await agent.seed();
    await lead("setup");

    for (const member of team) {
      const { id, agent } = member;
      await shareVariables(agent, bus);
      agent.model.script({ shell: `echo ${id} > notes.txt; muxbus thread claim ${agent.name}-db` }, {
        say: answerOf(member),
      });
      const command = [agent.name, ...agent.driver.prompted(taskOf(member))];
      agent.pane = (await lead("spawn", "--id", id, "--window", "shop", "--worktree", agent.name, "--", ...command))
        .trim();
    }
    await Promise.all(team.map(untilFirstAnswer));
    await lead("wait", "--prefix", "shop/", "--all", "--state", "done", ...TIMEOUT);
    for (const member of team) {
      assert.equal((await lead("result", "--id", member.id)).trimEnd(), answerOf(member));
      assert.equal(Deno.readTextFileSync(`${worktreeOf(member)}/notes.txt`), `${member.id}\n`);
    }

    await tmux.run("kill-server");
    await untilNoProcess(bus, "shop/");
    // The lead has lost its pane too, so muxbus starts the new server.
    Object.assign(env, { TMUX: "", TMUX_PANE: "" });
    const { resumed, failed } = JSON.parse(await lead("resume", "--all", "--json"));
    assert.deepEqual([resumed.map(({ id }: Member) => id).sort(), failed], [team.map(({ id }) => id), []]);
    await Promise.all(team.map((member) => continueTalk(member, taskOf(member), worktreeOf(member))));

    const stopped = (await lead("stop", "--prefix", "shop/")).trim().split("\n").sort();
    assert.deepEqual(stopped, team.map(({ id, agent }) => `${id}: stopped; released ${agent.name}-db`));
    await untilNoProcess(bus, "shop/");
    await until(() => tmux.run("list-panes", "-a").then(() => false, () => true), "the last pane to close");
    assert.doesNotMatch(await lead("thread", "status"), /-db/);
    assert.equal(await lead("resume", "--all"), "no agent has died\n");
    await lead("ack", "--prefix", "shop/");
    assert.deepEqual(JSON.parse(await lead("list", "--json")), []);
    assert.ok(team.every((member) => existsSync(`${worktreeOf(member)}/notes.txt`)), "the work is kept");
  } finally {
    await tmux.run("kill-server").catch(() => {});
    for (const agent of others) await agent.dispose();
  }
}, { only: "claude" });
