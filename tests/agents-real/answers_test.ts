import assert from "node:assert/strict";
import { join } from "node:path";
import { quote, type Sandbox } from "../support/e2e.ts";
import { eachAgent } from "./rig.ts";
import type { Chapter } from "./rig/chapters.ts";
import { DUMMY_KEY } from "./rig/driver.ts";
import { type AgentRecord, Member } from "./rig/member.ts";
import { need, playChapters } from "./rig/play.ts";
import { TIMEOUT, until } from "./rig/until.ts";

const HOUR = 3_600_000;
const FORMS = [
  "# Part",
  "",
  "\tindented  twice  ",
  '| "quoted" | back\\slash | $HOME `code` |',
  "naïve 日本語 👩‍💻",
  "- an item",
];
const LONG = ["<!-- a note -->", ...Array.from({ length: 399 }, (_, n) => FORMS[n % 6] && `${FORMS[n % 6]} ${n}`)].join(
  "\n",
);

function ask({ bus, id }: Member, text: string, seconds = 60) {
  return bus.spawn(["send", "--id", id, "--wait", "--text", "--timeout", `${seconds}`, text]).closed;
}

async function recordWhere(member: Member, check: (record: AgentRecord) => unknown): Promise<AgentRecord> {
  let record: AgentRecord | undefined;
  await until(
    async () => check(record = await member.record()),
    () => `another record than ${JSON.stringify(record)}`,
  );
  return record!;
}

/** Has each notification logged, and returns the reader of that log. */
function logNotifications(bus: Sandbox): () => string {
  const file = join(bus.root, "notified");
  Deno.writeTextFileSync(file, "");
  bus.env.MUXBUS_NOTIFY = `echo "$MUXBUS_NOTIFY_AGENT $MUXBUS_NOTIFY_TEXT" >>${quote(file)}`;
  return () => Deno.readTextFileSync(file);
}

function assertResetsAt({ resets_at }: AgentRecord, time: number): void {
  // The programs name the minute.
  assert.ok(Math.abs(resets_at! * 1000 - time) < 90_000, `it resets at ${resets_at}, not ${time / 1000}`);
}

const CHAPTERS: Record<string, Chapter> = {
  async "a 400-line answer comes back byte for byte, without what was said before it"(member) {
    const { agent, bus, id } = member;
    agent.model.script({ say: "First I look.", shell: "muxbus thread status" }, { say: LONG });
    const { code, stdout, stderr } = await ask(member, "write the report");
    assert.deepEqual({ code, stderr, stdout }, { code: 0, stderr: "", stdout: `${LONG}\n` });
    assert.equal(await member.muxbus("result", "--id", id), `${LONG}\n`);
    const peeked = await bus.ok(["peek", "--id", id]);
    assert.equal(/no scrollback.*muxbus result --id ada/.test(peeked.stderr), agent.name !== "gemini");
  },

  async "two senders each get their own answer"(member) {
    const { agent } = member;
    const first = agent.model.hold({ say: "The first is done." });
    agent.model.script({ say: "The second is done." });
    const one = ask(member, "do the first");
    await first.reached();
    const two = ask(member, "do the second");
    await agent.shows("do the second");
    await agent.reads(({ draft }) => draft === "", "the text to be queued");
    first.release();
    const answers = (await Promise.all([one, two])).map(({ stdout, stderr }) => stdout + stderr);
    assert.deepEqual(answers, [
      `The ${agent.driver.mergesPrompts ? "second" : "first"} is done.\n`,
      "The second is done.\n",
    ]);
  },

  async "a mention at the end of a turn does not cost its answer"(member) {
    const { agent, id } = member;
    const last = agent.model.hold({ say: "Here is the review." });
    agent.model.script({ say: "Noted." });
    const asked = ask(member, "review it");
    await last.reached();
    await member.post("post", `@${id} one more thing`);
    last.release();
    // opencode gets the mention as a turn of its own.
    assert.equal((await asked).stdout, `Here is the review.\n${agent.name === "opencode" ? "" : "\nNoted.\n"}`);
    await agent.shows("Noted.");
    await member.reaches("done");
  },

  async "a dialog says what it wants"(member) {
    const { agent } = member;
    need(agent, "approval dialogs");
    const path = agent.name === "codex" ? ".git/notes.txt" : "notes.txt";
    await Deno.mkdir(join(member.bus.cwd, ".git"), { recursive: true });
    const wanted = [
      [{ shell: "touch wanted.txt", escalate: true }, /^awaiting approval: touch wanted\.txt$/],
      [{ write: { path, content: "one\n" } }, new RegExp(`^awaiting approval: (write|edit) ${path}$`)],
    ] as const;
    for (const [step, message] of wanted) {
      agent.model.script(step);
      const { code, stderr } = await ask(member, "go ahead");
      assert.equal(code, 1);
      assert.match(stderr, /it is blocked, awaiting approval: /);
      assert.match((await member.record()).message!, message);
      await member.approve();
      await member.reaches("done");
      await agent.idle();
    }
    agent.model.script({ ask: { question: "Which port?", options: ["Eighty", "Ninety"] } });
    // Codex goes on with its turn while the question is open.
    const rest = agent.model.hold();
    await member.muxbus("send", "--id", member.id, "ask me");
    await recordWhere(member, ({ message }) => /^awaiting an answer: .*Which port\?/.test(message ?? ""));
    await agent.choose(agent.name === "codex" ? /skip/i : /Eighty/);
    rest.release();
    await member.reaches("done");
  },

  async "an error after a tool is a failure, until the next turn"(member) {
    const { agent, bus, id } = member;
    agent.model.script({ say: "First I look.", shell: "muxbus thread status" }, { fail: "the mock refuses" });
    const { code, stdout, stderr } = await ask(member, "try the model");
    assert.deepEqual({ code, stdout }, { code: 1, stdout: "" });
    // Gemini CLI names the cause only on its screen.
    assert.match(stderr, agent.name === "gemini" ? /failed: .* no reply/ : /failed: .*the mock refuses/);
    assert.partialDeepStrictEqual(await member.record(), { state: "done", failure: "error" });
    assert.equal((await bus.run(["result", "--id", id])).code, 1);
    await agent.idle();
    await member.turn("try again");
    assert.equal((await member.record()).failure, null);
  },

  async "Esc is no failure, and no answer"(member) {
    const { agent } = member;
    const work = agent.model.hold({ say: "A long answer begins.\n\nIt goes on.\n\nAnd on" }, { midway: true });
    const asked = ask(member, "work until stopped");
    await agent.shows("A long answer begins.");
    await work.reached();
    await agent.interrupt();
    const { code, stdout, stderr } = await asked;
    work.release();
    assert.deepEqual({ code, stdout, stderr }, {
      code: 1,
      stdout: "",
      stderr: "muxbus: the turn of ada was interrupted\n",
    });
    assert.partialDeepStrictEqual(await member.record(), { state: "idle", failure: null });
  },

  async "a retry shows in the message until the model answers"(member) {
    const { agent } = member;
    agent.model.script({ outage: true });
    const reply = agent.model.hold({ say: "I am back." });
    const asked = ask(member, "ride out the outage");
    const retrying = await recordWhere(member, ({ message }) => message?.startsWith("retrying: "));
    assert.partialDeepStrictEqual(retrying, { state: "working", failure: null });
    agent.model.recover();
    await reply.reached();
    reply.release();
    assert.equal((await asked).stdout, "I am back.\n");
  },
};

eachAgent("its answers come back, and its failures are no successes", async (agent, bus) => {
  const member = new Member("ada", agent, bus);
  await member.muxbus("setup");
  await member.join();
  await member.greet();
  await playChapters(CHAPTERS, member);
});

async function meetLimit(
  member: Member,
  env?: Record<string, string>,
): Promise<{ record: AgentRecord; resetsAt: number }> {
  const { agent, bus, id } = member;
  const notified = logNotifications(bus);
  await member.muxbus("setup");
  await member.join(undefined, { ...env, MUXBUS_NOTIFY: bus.env.MUXBUS_NOTIFY! });
  await member.greet();
  const resetsAt = Date.now() + HOUR;
  agent.model.script({ limit: resetsAt });
  // A program that does not say how long it waits counts as limited after two minutes.
  for (const { code, stdout, stderr } of [await ask(member, "use it up", 200), await bus.run(["result", "--id", id])]) {
    assert.deepEqual({ code, stdout }, { code: 1, stdout: "" });
    assert.match(stderr, /ada met a usage limit/);
  }
  await until(() => /^ada .*limit/m.test(notified()), "a notification");
  const record = await member.record();
  assert.equal(record.failure, "limit");
  assert.equal(notified().trim().split("\n").length, 1, notified());
  return { record, resetsAt };
}

eachAgent("a 429 shows as limit, and notifies", async (agent, bus) => {
  const { record, resetsAt } = await meetLimit(new Member("ada", agent, bus));
  const { state, namesTime } = agent.driver.atLimit;
  assert.equal(record.state, state);
  if (namesTime) assertResetsAt(record, resetsAt);
  else assert.equal(record.resets_at, null);
});

eachAgent("a subscription's limit has its reset time, and a new turn clears it", async (agent, bus) => {
  const member = new Member("ada", agent, bus);
  const { record, resetsAt } = await meetLimit(member, { ANTHROPIC_API_KEY: "", CLAUDE_CODE_OAUTH_TOKEN: DUMMY_KEY });
  assertResetsAt(record, resetsAt);
  await member.turn("try again");
  assert.partialDeepStrictEqual(await member.record(), { failure: null, resets_at: null });
}, { only: "claude" });

eachAgent("the answer or the failure of a one-turn worker outlives its pane and its record", async (agent, bus) => {
  await bus.ok(["setup"]);
  const { oneTurn, review } = agent.driver;
  const command = [agent.name, ...oneTurn, ...review ? [review.flag] : []].join(" ");
  const work = async (id: string) => {
    const env = { ...agent.variables(), MUXBUS_ID: id };
    const pane = await agent.tmux.newWindow(`exec ${command} 'write the report'`, { env });
    const panes = () => agent.tmux.run("list-panes", "-a", "-F", "#{pane_id}");
    await until(async () => !(await panes()).split("\n").includes(pane), `${id} to exit`);
    await bus.ok(["wait", "--id", id, "--state", "ended,failed", ...TIMEOUT]);
    await bus.ok(["remove", "--id", id]);
    return await bus.run(["result", "--id", id]);
  };
  agent.model.script({ say: LONG }, { fail: "the mock refuses" });
  assert.partialDeepStrictEqual(await work("good"), { code: 0, stdout: `${LONG}\n`, stderr: "" });
  const { code, stdout, stderr } = await work("bad");
  assert.deepEqual({ code, stdout }, { code: 1, stdout: "" });
  // With no screen, Qwen Code runs no hook after an error.
  assert.match(stderr, agent.name === "qwen" ? /bad died in mid-turn/ : /the turn of bad failed/);
  // `opencode run` puts quotes around an argument with blanks.
  assert.match((await bus.json(["result", "--id", "good", "--json"])).result.prompt, /^"?write the report"?$/);
});
