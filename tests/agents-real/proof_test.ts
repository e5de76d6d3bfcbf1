import assert from "node:assert/strict";
import { findHarness } from "../../src/harnesses/harnesses.ts";
import { quote, type Sandbox } from "../support/e2e.ts";
import { countWrites } from "../support/typing_log.ts";
import { type Agent, eachAgent } from "./rig.ts";
import { Member } from "./rig/member.ts";
import { need, playChapters } from "./rig/play.ts";
import { TIMEOUT, until } from "./rig/until.ts";

async function atRest(agent: Agent, bus: Sandbox): Promise<Member> {
  const member = new Member("a", agent, bus);
  await bus.sh("git init -q; echo 1 >f; git add f; git -c user.name=t -c user.email=t@t commit -qm 1; echo 2 >f");
  await member.muxbus("setup");
  await member.join();
  await member.sendFirst("hello");
  await member.reaches("done");
  await agent.idle();
  // A screen that is slow to come to rest withdraws `done` for a moment.
  await member.reaches("done");
  return member;
}

/** Suspends the agent, mentions it while other programs have its terminal, and brings it back. */
async function assertWaitsForForeground(member: Member): Promise<void> {
  const { agent, bus } = member;
  const writes = await countWrites(bus);
  await agent.press("C-z");
  if (agent.name === "gemini") await agent.shows("again to suspend").then(() => agent.press("C-z"));
  await agent.shows(/Stopped[^]*\$/);
  for (const [line, shows] of [["echo zz$?; sleep 600", /zz\d/], ["git checkout -p", "Discard this hunk"]] as const) {
    await agent.tmux.type(agent.pane, line);
    await agent.shows(shows);
    const { stderr } = await bus.ok(["thread", "post", "--as", "grace", "@a fixed.\nyou can go on"]);
    assert.match(stderr, /queued for a.*: it is suspended, and its pane runs (sleep|git|perl)/);
    assert.match((await bus.run(["send", "--id", "a", "y"])).stderr, /typed nothing to a: it is suspended/);
    await agent.press("C-c");
    await agent.shows(/^\$\s*$(?![^]*Discard)/m);
  }
  assert.deepEqual([writes(), await Deno.readTextFile(`${bus.cwd}/f`)], [0, "2\n"]);
  await agent.tmux.type(agent.pane, "fg");
  await until(() => member.timesHeard("you can go on") === 2, "both mentions").catch(async (error) => {
    assert.fail(`${error.message}\n${await member.muxbus("thread", "outbox")}${await agent.screen()}`);
  });
}

const RELAYS: Record<string, (bus: Sandbox) => string> = {
  "script": () => `script -qc "env PS1='$ ' bash --norc" /dev/null`,
  // The rig reads the outer pane, where a status line would pass for output under the input box.
  "a nested tmux": (bus) =>
    `TMUX= tmux -f /dev/null -S ${quote(`${bus.root}/inner`)} new "env PS1='$ ' bash --norc" \\; set status off`,
};

for (const [name, start] of Object.entries(RELAYS)) {
  eachAgent(`inside ${name} it is typed into only while it is in front`, async (agent, bus) => {
    const member = await atRest(agent, bus);
    await member.muxbus("send", "--id", "a", "/exit");
    await member.reaches("ended");
    try {
      await agent.tmux.type(agent.pane, `clear; ${start(bus)}`);
      await agent.tmux.type(agent.pane, `MUXBUS_ID=a ${agent.name} ${agent.driver.args.join(" ")}`);
      await member.reaches("idle");
      await member.turn("are you there");
      await assertWaitsForForeground(member);
    } finally {
      await bus.sh(`tmux -S ${quote(`${bus.root}/inner`)} kill-server`);
    }
  }, { only: "claude" });
}

const CHAPTERS: Record<string, (member: Member) => Promise<void>> = {
  async "while it is suspended a mention waits, and arrives after fg"(member) {
    need(member.agent, "suspension");
    await assertWaitsForForeground(member);
    await member.reaches("done");
  },

  async "a wait after a send or a mention ends with the new turn"(member) {
    const { agent, bus } = member;
    const ways = {
      "a send": () => member.muxbus("send", "--id", "a", "a send"),
      "a mention": () => member.post("post", "@a a mention"),
      "a send in mid-turn": async () => {
        await member.muxbus("send", "--id", "a", "the turn before");
        await earlier.reached();
        await member.muxbus("send", "--id", "a", "a send in mid-turn");
      },
    };
    let earlier;
    for (const [way, start] of Object.entries(ways)) {
      earlier = way.endsWith("mid-turn") ? agent.model.hold() : undefined;
      const work = agent.model.hold();
      await start();
      const waiter = bus.spawn(["wait", "--id", "a", "--state", "done", ...TIMEOUT]);
      assert.notEqual((await member.record()).state, "done", way);
      earlier?.release();
      assert.ok((await work.reached()).text.includes(way));
      await member.reaches("working");
      assert.ok(waiter.running, `after ${way} it returned with the turn before: ${waiter}`);
      work.release();
      assert.equal((await waiter.closed).code, 0, way);
      await agent.idle();
    }
  },
};

/** The agent does not outlive this. */
async function assertCommandsAreSent(member: Member): Promise<void> {
  const { agent, bus, agent: { driver: { picker } } } = member;
  const exit = findHarness(agent.name)!.exitCommand;
  await member.muxbus("send", "--id", "a", picker.command);
  await agent.shows(picker.shows);
  await agent.press("Escape");
  await agent.idle();
  await member.muxbus("send", "--id", "a", exit);
  await member.reaches("ended");

  const env = await agent.tmux.envOf(agent.pane);
  for (const pair of Object.entries(agent.variables())) await agent.tmux.run("set-environment", "-g", ...pair);
  await bus.ok(["spawn", "--id", "b", "--window", "b", "--", agent.name, ...agent.driver.args], { env });
  await member.muxbus("send", "--id", "b", exit);
  await member.muxbus("wait", "--id", "b", "--state", "ended", ...TIMEOUT);
}

eachAgent("it is typed into only while in front, and send succeeds with a command that ends it", async (agent, bus) => {
  const member = await atRest(agent, bus);
  await playChapters(CHAPTERS, member);
  await assertCommandsAreSent(member);
});
