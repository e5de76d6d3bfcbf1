import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readAsset } from "../../../src/setup/assets.ts";
import { type Member, recordIn } from "./member.ts";
import type { Step } from "./model.ts";
import { need } from "./play.ts";
import { TIMEOUT, until } from "./until.ts";

/** One behaviour of an agent that is set up. It finds the agent at rest, and leaves it so. */
export type Chapter = (member: Member) => Promise<void>;

const SKILL_OPENING = /^description: "?([\w ]{20})/m.exec(readAsset("../skills/muxbus/SKILL.md"))![1]!;
const QUIET_TOOL: Step = { shell: "muxbus thread status" };

/** The chapters on state and typing, in order. */
export const STATE: Record<string, Chapter> = {
  async "send starts a turn, which is working, blocked and after approve done"(member) {
    const { agent, bus } = member;
    const work = agent.model.hold({ shell: "touch approved.txt", escalate: true });
    agent.model.script({ say: "It is made." });
    await member.sendFirst("make a file");
    await work.reached();
    const { message, pane, agent: kind } = await member.reaches("working");
    assert.deepEqual({ message, pane, kind }, { message: "make a file", pane: agent.pane, kind: agent.name });
    work.release();
    if (agent.has("approval dialogs")) {
      await member.reaches("blocked");
      assert.ok(!existsSync(join(bus.cwd, "approved.txt")));
      await member.approve();
    }
    await member.reaches("done");
    assert.ok(existsSync(join(bus.cwd, "approved.txt")));
  },

  async "the primer and the skill reach the model"(member) {
    const { text, body } = member.agent.model.requests[0]!;
    assert.match(text, new RegExp(`This session is on muxbus.* Name: ${member.id}\\.`));
    assert.match(text, /the staging database was reset/);
    // Codex lists a skill by its file alone.
    const skill = member.agent.name === "codex" ? "muxbus/SKILL.md" : SKILL_OPENING;
    assert.ok(JSON.stringify(body).includes(skill), "the skill is not on offer");
    await member.turn("carry on");
    assert.equal(member.timesHeard("This session is on muxbus"), 1);
  },

  async "send --wait in mid-turn waits for the answer to its own text"(member) {
    const { agent, bus, id } = member;
    const first = agent.model.hold({ say: "The first is done." });
    const second = agent.model.hold({ say: "The second is done." });
    await member.muxbus("send", "--id", id, "do the first");
    await first.reached();
    const waiter = bus.spawn(["send", "--id", id, "--wait", ...TIMEOUT, "do the second"]);
    await agent.shows("do the second");
    await agent.reads(({ draft }) => draft === "", "the text to be queued");
    first.release();
    assert.match((await second.reached()).text, /do the second/);
    await member.reaches("working");
    assert.ok(waiter.running, `it returned with the first turn: ${waiter}`);
    second.release();
    const { code, stdout, stderr } = await waiter.closed;
    assert.equal(code, 0, stdout + stderr);
    assert.equal(recordIn(stdout).state, "done");
    assert.equal(member.timesHeard("do the second"), 1);
  },

  async "send --wait before a tool call ends with the turn that takes the text in"(member) {
    const { agent, bus, id } = member;
    const work = agent.model.hold(QUIET_TOOL);
    await member.muxbus("send", "--id", id, "use a tool");
    await work.reached();
    const waiter = bus.spawn(["send", "--id", id, "--wait", ...TIMEOUT, "and mind the tests"]);
    await agent.shows("and mind the tests");
    await agent.reads(({ draft }) => draft === "", "the text to be queued");
    work.release();
    const { code, stdout, stderr } = await waiter.closed;
    assert.equal(code, 0, stdout + stderr);
    assert.equal(recordIn(stdout).state, "done");
    assert.equal(member.timesHeard("and mind the tests"), 1);
  },

  async "Esc ends in idle"(member) {
    const { agent, id } = member;
    const work = agent.model.hold({ say: "A long answer begins.\n\nIt goes on.\n\nAnd on" }, { midway: true });
    await member.muxbus("send", "--id", id, "work until stopped");
    await agent.shows("A long answer begins.");
    await work.reached();
    await member.reaches("working");
    await agent.interrupt();
    assert.equal((await member.reaches("idle", "done")).message, "interrupted");
    work.release();
  },

  async "a refused dialog ends at rest"(member) {
    const { agent, bus } = member;
    need(agent, "approval dialogs");
    agent.model.script({ shell: "touch refused.txt", escalate: true });
    assert.equal((await member.sendAndWait("make another file")).state, "blocked");
    await agent.choose(/^(No|Reject)/);
    await member.reaches("idle", "done");
    assert.ok(!existsSync(join(bus.cwd, "refused.txt")));
  },

  async "an API error ends in done, with an error"(member) {
    member.agent.model.script({ fail: "the mock refuses" });
    const { state, message } = await member.sendAndWait("try the model");
    assert.equal(state, "done");
    assert.match(message ?? "", /^error: /);
  },
};

/** The chapters on mentions and events. */
export const NEWS: Record<string, Chapter> = {
  async "a mention and an event reach the model in mid-turn, once"(member) {
    const { agent, id } = member;
    const work = agent.model.hold(QUIET_TOOL);
    const next = agent.model.hold(QUIET_TOOL);
    await member.muxbus("send", "--id", id, "use two tools");
    await work.reached();
    await member.post("post", `@${id} the port is 8123`);
    await member.post("event", "the cache was emptied");
    work.release();
    const { text } = await next.reached();
    next.release();
    assert.match(text, /not from the user[^]*the port is 8123[^]*the cache was emptied/);
    await member.reaches("done");
    await member.turn("anything else");
    assert.deepEqual([member.timesHeard("the port is 8123"), member.timesHeard("the cache was emptied")], [1, 1]);
  },

  async "a fact reaches the model, and so does its withdrawal, once"(member) {
    await member.muxbus("thread", "event", "--as", "pat", "--thread", "global", "--key", "deploys", "they are frozen");
    await member.turn("start the work");
    assert.equal(member.timesHeard("they are frozen"), 1);
    await member.muxbus("thread", "retract", "--as", "pat", "--thread", "global", "deploys");
    await member.turn("go on with it");
    await member.turn("and finish it");
    assert.equal(member.timesHeard("no longer stands (withdrawn by pat)"), 1);
  },

  async "a mention at the end of a turn is heard once"(member) {
    const { agent, id } = member;
    const last = agent.model.hold({ say: "That was all." });
    const more = agent.model.hold({ say: "I will look." });
    await member.muxbus("send", "--id", id, "finish up");
    await last.reached();
    await member.post("post", `@${id} one more thing`);
    last.release();
    const { text } = await more.reached();
    // opencode has no hook that can continue a turn.
    assert.match(text, agent.name === "opencode" ? /one more thing/ : /grace to you: ".*one more thing"/);
    assert.equal((await member.record()).state, "working");
    more.release();
    await member.reaches("done");
    await member.turn("was there more");
    assert.equal(member.timesHeard("one more thing"), 1);
  },

  async "a mention to an agent at rest is typed, once"(member) {
    const { agent, id } = member;
    agent.model.script({ say: "I am awake." });
    await member.post("post", `@${id} wake up`);
    await agent.shows("I am awake.");
    await member.reaches("done");
    await member.turn("still awake");
    assert.equal(member.timesHeard("wake up"), 1);
  },
};

/** The chapters on the allow-list and on file claims. */
export const CLAIMS: Record<string, Chapter> = {
  async "allow-listed commands run with no dialog, under the agent's name"(member) {
    await member.turn("tell the others", { shell: "muxbus thread event 'the schema changed'" }, {
      shell: `muxbus wait --id ${member.id} --state working --timeout 10`,
    }, { shell: `muxbus peek --id ${member.id}` });
    const [, waited, peeked] = member.toolAnswers().slice(-3);
    assert.match(await member.muxbus("thread", "log", "--all"), new RegExp(`${member.id}.*the schema changed`));
    assert.match(waited!, /matched/);
    // This takes tmux's socket, which Codex's sandbox shuts off.
    assert.match(peeked!, /tell the others/);
    if (member.agent.name !== "codex") return;
    // No rule matches these two, so they run inside the sandbox.
    await member.turn("from the sandbox", { shell: 'muxbus thread event "built in $PWD"' }, {
      shell: "muxbus thread with browser --ttl 1m -- touch held.txt",
    });
    assert.match(await member.muxbus("thread", "log", "--all"), /built in \/tmp/, member.toolAnswers().at(-2));
    assert.ok(existsSync(join(member.bus.cwd, "held.txt")), member.toolAnswers().at(-1));
  },

  async "an edit of another's file is denied, and the model hears who holds it"(member) {
    const file = join(member.bus.cwd, "theirs.txt");
    await member.muxbus("thread", "claim", "path:theirs*.txt", "--as", "grace", "--ttl", "10m", "--why", "a rewrite");
    await Deno.writeTextFile(file, "one\n");
    await member.deniedTurn("edit their files", { read: file }, { edit: { path: file, from: "one", to: "two" } }, {
      write: { path: "theirs-new.txt", content: "two\n" },
    });
    for (const answer of member.toolAnswers().slice(-2)) assert.match(answer, /muxbus: .*grace[^]*a rewrite/);
    assert.equal(await Deno.readTextFile(file), "one\n");
    assert.ok(!existsSync(join(member.bus.cwd, "theirs-new.txt")));
  },

  async "a claim from its own shell lets its edit pass"(member) {
    const { agent, bus, id } = member;
    agent.model.script({ shell: "muxbus thread claim path:mine.txt --ttl 10m" }, {
      write: { path: "mine.txt", content: "mine\n" },
    });
    const { state } = await member.sendAndWait("claim and write");
    // Codex edits its project without asking.
    const asks = agent.has("approval dialogs") && agent.name !== "codex";
    assert.equal(state, asks ? "blocked" : "done", member.toolAnswers().at(-1));
    if (state === "blocked") await member.approve();
    await member.reaches("done");
    await until(() => Deno.readTextFileSync(join(bus.cwd, "mine.txt")) === "mine\n", "the file to be written");
    const refusal = await bus.run(["guard", "mine.txt"], { env: { MUXBUS_ID: "grace" } });
    assert.notEqual(refusal.code, 0);
    assert.match(refusal.stderr + refusal.stdout, new RegExp(id));
  },
};

/** The last chapter. */
export const RESUME: Record<string, Chapter> = {
  async "exit is ended, and resume brings the conversation back under its name"(member) {
    const { agent, id } = member;
    const { session } = await member.record();
    await agent.quit();
    await member.reaches("ended");
    await until(async () => /^\$ *$/.test((await agent.screen()).trimEnd().split("\n").at(-1)!), "the shell");
    await agent.tmux.type(agent.pane, "clear");
    await member.muxbus("resume", "--id", id);
    await agent.shows(agent.driver.ready, 90_000);
    await agent.idle();
    const answer = await member.turn("who are you", { shell: "muxbus thread whoami" });
    assert.match(answer, new RegExp(`\\b${id}\\b`));
    assert.ok(member.timesHeard("make a file") > 0, "the conversation is a new one");
    const after = await member.record();
    assert.deepEqual([after.session, after.pane], [session, agent.pane]);
  },
};
