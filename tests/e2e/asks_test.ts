import assert from "node:assert/strict";
import { Crew } from "../mentions/crew.ts";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { e2e, type Sandbox } from "../support/e2e.ts";

const ask = async (bus: Sandbox, ...args: string[]) =>
  String((await bus.json(["thread", "ask", "--as", "ada", "--json", ...args])).Seq);
const answer = (seq: string, text: string, as = "pat") => ["thread", "answer", "--as", as, seq, text];
const open = (bus: Sandbox) => bus.json(["thread", "asks", "--json"]);
const log = (bus: Sandbox, thread = "global") => bus.json(["thread", "log", "--json", "--thread", thread]);

async function park(bus: Sandbox, question: string, wait = "10m", env = {}) {
  const asker = bus.spawn(["thread", "ask", "--as", "ada", "--wait", wait, question], { env });
  await asker.waitFor("is open");
  return { asker, seq: /ask (\d+) is open/.exec(asker.stderr)![1]! };
}

e2e("a parked asker resumes with the one answer that wins, and the loser is told", async (bus) => {
  const { asker, seq } = await park(bus, "drop the table?");
  assert.match((await bus.ok(["thread", "asks"])).stdout, /^1 +global +ada\S* .* yes +drop the table\?$/m);
  const texts = ["yes", "no"];
  const results = await Promise.all(texts.map((text) => bus.run(answer(seq, text, `says-${text}`))));
  assert.deepEqual(results.map(({ code }) => code).sort(), [0, 1]);
  const won = results.findIndex(({ code }) => code === 0);
  assert.match(results[1 - won]!.stderr, new RegExp(`already answered by says-${texts[won]}.*: ${texts[won]}`));
  const { code, stdout } = await asker.closed;
  assert.deepEqual([code, stdout], [0, `${texts[won]}\n`]);
  assert.match(asker.stderr, new RegExp(`answer by says-${texts[won]}\\S*, not from an agent`));
  assert.deepEqual(await open(bus), []);
  const [question, reply, ...more] = await log(bus);
  assert.deepEqual([question.Kind, reply.Kind, reply.Answers, reply.Body, more], ["ask", "note", 1, texts[won], []]);
});

e2e("an asker that is not waiting gets the answer as a mention once, and a parked one does not", async (bus) => {
  const crew = await Crew.start(bus);
  const ada = await FakeAgent.named(bus, crew.tmux, "ada");
  const [parked, late, interrupted, killed] = await Promise.all([
    park(bus, "parked"),
    park(bus, "late", "100ms"),
    park(bus, "interrupted"),
    park(bus, "killed"),
  ]);
  interrupted.asker.kill("SIGINT");
  killed.asker.kill("SIGKILL");
  const ends = await Promise.all([late, interrupted, killed].map(({ asker }) => asker.closed));
  assert.deepEqual(ends.map(({ code }) => code), [2, 130, 137]);
  assert.match(ends[0]!.stderr, /stays open, and the answer will come as a mention/);
  const asks = { late: late.seq, interrupted: interrupted.seq, killed: killed.seq, gone: await ask(bus, "gone") };
  const waiting = (await open(bus)).filter((each: { Waiting: boolean }) => each.Waiting);
  assert.deepEqual(waiting.map((each: { Body: string }) => each.Body), ["parked"]);

  await bus.ok(answer(parked.seq, "at once"));
  assert.equal((await parked.asker.closed).stdout, "at once\n");
  for (const [question, seq] of Object.entries(asks)) await bus.ok(answer(seq, `re ${question}`));
  await crew.drained();
  await ada.received();
  assert.deepEqual(
    ada.prompts,
    Object.entries(asks).map(([text, seq]) =>
      `[thread global] pat: answer to your ask ${seq} (${text}), not from an agent: re ${text}`
    ),
  );
});

e2e("an asker that cannot be told is not promised a mention, and a job is not taken for a pane", async (bus) => {
  const crew = await Crew.start(bus);
  const namesake = await crew.stranger();
  await crew.from(namesake.pane, "thread", "post", "--as", "nightly", "hello");
  const { stdout } = await bus.ok(["run", "--job", "nightly", "--", "muxbus", "thread", "ask", "go on?"]);
  assert.match(stdout, /ask 2 is open .* no record or pane/);
  assert.match((await bus.ok(answer("#2", "go"))).stderr, /could not tell nightly/);
  assert.equal(await namesake.received(), "");
});

e2e("an ask outlives its thread, and is then answered in global", async (bus) => {
  for (const [thread, ...end] of [["shut", "close"], ["gone", "rm", "--force"]] as [string, ...string[]][]) {
    await bus.ok(["thread", "new", thread]);
    const { asker, seq } = await park(bus, "still there?", "10m", { MUXBUS_THREAD: thread });
    await bus.ok(["thread", ...end, thread]);
    assert.equal((await bus.json([...answer(seq, thread), "--json"])).Thread, "global");
    assert.equal((await asker.closed).stdout, `${thread}\n`);
  }
  assert.equal((await log(bus, "shut")).length, 1);
});

e2e("a bad answer leaves the ask open, and the longest question and answer arrive whole", async (bus) => {
  const long = '"\\'.repeat(16 * 1024);
  await bus.ok(["report", "--id", "ada", "--state", "working"]);
  const { asker, seq } = await park(bus, long);
  const bad: [string[], RegExp][] = [
    [answer("first", "yes"), /not an ask's number/],
    [answer("99", "yes"), /no open ask 99/],
    [answer(seq, "  "), /empty/],
    [answer(seq, `${long}x`), /32/],
  ];
  await Promise.all(bad.map(async ([args, why]) => {
    const { code, stderr } = await bus.run(args);
    assert.notEqual(code, 0);
    assert.match(stderr, why);
  }));
  await bus.ok(answer(seq, "-"), { stdin: long });
  assert.ok((await asker.closed).stdout === `${long}\n`);
});
