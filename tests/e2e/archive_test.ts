import assert from "node:assert/strict";
import { bermudaLog, recordsOf } from "../archive/rig.ts";
import { hook } from "../hook/program_driver.ts";
import { e2e, type Sandbox, until } from "../support/e2e.ts";

const HOUR_AGO = Date.now() - 3_600_000;

const thread = (bus: Sandbox, ...args: string[]) => bus.ok(["thread", ...args]);
const exported = async (bus: Sandbox) => (await bus.ok(["export"])).stdout;
const imported = (bus: Sandbox, stdin: string) => bus.json(["import", "-", "--json"], { stdin });
const moveTo = (bus: Sandbox, name: string) => bus.env.MUXBUS_HOME = `${bus.root}/${name}`;

e2e("export, import into an empty store and export again give the same bytes", async (bus) => {
  bus.env.MUXBUS_PID = "1";
  const tmux = await bus.tmux();
  const [socket, pid, pane] = (await bus.sh(
    `tmux -S ${tmux.socket} new-session -d -P -F '#{socket_path} #{pid} #{pane_id}' 'sleep 600'`,
  )).stdout.trim().split(" ");
  const inPane = { env: { TMUX: `${socket},${pid},0`, TMUX_PANE: pane } };
  await bus.ok(["thread", "post", "--as", "cy", "from a window"], inPane);
  await hook(bus, "bob", "SessionStart");
  await hook(bus, "bob", "UserPromptSubmit");
  await thread(bus, "event", "--as", "ada", '@bob 世界 \u009b\n"quoted"');
  await thread(bus, "claim", "db", "--as", "ada", "--ttl", "1h", "--why", "migration");
  await thread(bus, "ask", "--as", "ada", "first?");
  await thread(bus, "ask", "--as", "ada", "second?");
  await thread(bus, "answer", "4", "--as", "eve", "yes");
  await thread(bus, "log", "--unread", "--as", "eve");
  await thread(bus, "new", "done", "--about", "over");
  await thread(bus, "post", "--as", "ada", "--thread", "done", "x".repeat(32_768));
  await thread(bus, "close", "done");
  await thread(bus, "new", "gone");
  await thread(bus, "post", "--as", "ada", "--thread", "gone", "seq 8");
  await thread(bus, "rm", "gone", "--force");
  await bus.ok(["export", "bus.jsonl"]);
  const first = Deno.readTextFileSync(`${bus.cwd}/bus.jsonl`);
  assert.equal(Deno.statSync(`${bus.cwd}/bus.jsonl`).mode! & 0o777, 0o600);
  for (const type of ["thread", "message", "cursor", "agent", "alias", "hold", "ask", "answer", "mention"]) {
    assert.ok(recordsOf(first, type).length > 0, type);
  }
  assert.ok(recordsOf(first, "thread").some(({ linked }) => linked));

  moveTo(bus, "restored");
  assert.match((await bus.ok(["import", "bus.jsonl"])).stdout, /added: 2 threads, 7 messages, .*1 hold/);
  assert.equal(await exported(bus), first);
  assert.equal((await bus.run(["thread", "claim", "db", "--as", "eve"])).code, 1);
  assert.match((await thread(bus, "log", "--unread", "--as", "eve")).stdout, /nothing unread/);
  assert.equal((await bus.json(["thread", "post", "--as", "ada", "--json", "next"])).Seq, 9);
  await thread(bus, "release", "db", "--as", "ada");
  assert.deepEqual((await imported(bus, first)).added, {});
  assert.deepEqual(await bus.json(["thread", "status", "--json"]), []);
});

e2e("an export merges into a bus in use without displacing a hold or confusing an ask", async (bus) => {
  bus.env.MUXBUS_PID = "1";
  await thread(bus, "claim", "db", "--as", "ada");
  await thread(bus, "claim", "gpu", "--as", "ada");
  await thread(bus, "ask", "--as", "ada", "theirs?");
  await thread(bus, "answer", "3", "--as", "eve", "yes");
  const theirs = await exported(bus);
  moveTo(bus, "used");
  await thread(bus, "claim", "db", "--as", "bob");
  await thread(bus, "ask", "--as", "bob", "ours?");
  const { added, skipped } = await imported(bus, theirs);
  assert.deepEqual([added, skipped], [{ message: 4, hold: 1, answer: 1 }, { hold: 1 }]);
  const holds = await bus.json(["thread", "status", "--json"]);
  assert.deepEqual(holds.map((hold) => `${hold.Resource} ${hold.Holder.Name}`), ["gpu ada", "db bob"]);
  const log = await bus.json(["thread", "log", "--json"]);
  assert.deepEqual(log.map(({ Body }) => Body), ["", "", "theirs?", "yes", "", "ours?"]);
  assert.equal(log[3].Answers, log[2].Seq);
  assert.equal(new Set(log.map(({ Seq }) => Seq)).size, 6);
  await thread(bus, "release", "gpu", "--as", "ada");
  assert.deepEqual((await imported(bus, theirs)).added, {});
});

e2e("bermuda's history is no news, no mention and no lease, and real news still arrives once", async (bus) => {
  await thread(bus, "event", "--as", "bob", "heard already");
  await hook(bus, "ada", "SessionStart");
  await thread(bus, "event", "--as", "bob", "real news");
  await imported(
    bus,
    bermudaLog([
      [1, HOUR_AGO, "@ada old", { Kind: "event" }],
      [2, HOUR_AGO, "older", { Kind: "event" }],
      [3, HOUR_AGO, "for ever", { Kind: "claim", Resource: "db" }],
    ]),
  );
  const { additionalContext } = (await hook(bus, "ada", "UserPromptSubmit")).hookSpecificOutput;
  assert.deepEqual(additionalContext.split("\n").slice(1), ['- [thread global] event from bob: "real news"']);
  assert.equal(await hook(bus, "ada", "PostToolUse"), undefined);
  assert.deepEqual(await bus.json(["thread", "status", "--json"]), []);
});

e2e("news that an import leaves behind later events still arrives, once", async (bus) => {
  await thread(bus, "event", "--as", "bob", "heard already");
  await hook(bus, "ada", "SessionStart");
  await thread(bus, "event", "--as", "bob", "first news");
  await imported(bus, bermudaLog([[1, Date.now() + 60_000, "later", { Kind: "event" }]]));
  await thread(bus, "event", "--as", "bob", "second news");
  await imported(bus, bermudaLog([[2, Date.now() + 120_000, "later still", { Kind: "event" }]]));
  await thread(bus, "event", "--as", "bob", "third news");
  const { additionalContext } = (await hook(bus, "ada", "UserPromptSubmit")).hookSpecificOutput;
  assert.deepEqual(additionalContext.match(/(?<=: ").*(?=")/g), ["first news", "second news", "third news"]);
  await thread(bus, "event", "--as", "bob", "fourth news");
  const next = (await hook(bus, "ada", "PostToolUse")).hookSpecificOutput.additionalContext;
  assert.deepEqual(next.match(/(?<=: ").*(?=")/g), ["fourth news"]);
});

e2e("herdlet's agents keep their times and replace nobody", async (bus) => {
  await bus.ok(["report", "--id", "here", "--state", "working"]);
  const record = { state: "blocked", message: "ok?", agent: "claude", pane: null, cwd: "/a", session: "s" };
  const updated = Math.floor(HOUR_AGO / 1000) + 0.125;
  const agents = { here: { ...record, updated }, moved: { ...record, updated }, old: { ...record, updated: 1 } };
  assert.deepEqual(await imported(bus, JSON.stringify({ agents })), {
    source: "herdlet",
    added: { agent: 1 },
    present: { agent: 1 },
    skipped: { agent: 1 },
  });
  assert.deepEqual((await bus.json(["get", "--id", "moved"])).result, {
    type: "agent",
    id: "moved",
    ...record,
    updated,
    failure: null,
    resets_at: null,
  });
  assert.equal((await bus.json(["get", "--id", "here"])).result.state, "working");
});

e2e("a bad file changes nothing, and an export never replaces the store", async (bus) => {
  await thread(bus, "post", "--as", "ada", "mine");
  const before = await exported(bus);
  const stdin = bermudaLog([[1, HOUR_AGO, "good"], [2, HOUR_AGO, "bad", { Thread: "Not An Id" }]]);
  const failures: [string[], RegExp][] = [
    [["import", "-"], /standard input, line 19: 1.Thread is not a thread id.*nothing was imported/],
    [["import", "missing"], /cannot read missing: No such file/],
    [["export", "no/such/folder"], /cannot write no\/such\/folder/],
    [["export", `${bus.state}/store.db`], /part of the store/],
  ];
  for (const [args, expected] of failures) {
    const { code, stderr } = await bus.run(args, args[1] === "-" ? { stdin } : {});
    assert.match(stderr, expected);
    assert.equal(code, 1);
  }
  assert.equal(await exported(bus), before);
});

e2e("an export that is interrupted leaves the file as it was, and no draft", async (bus) => {
  await thread(bus, "post", "--as", "ada", "mine");
  Deno.writeTextFileSync(`${bus.cwd}/bus.jsonl`, "older");
  const files = () => [...Deno.readDirSync(bus.cwd)].map(({ name }) => name);
  using writersLock = Deno.openSync(`${bus.state}/store.lock`, { write: true });
  await writersLock.lock(true);
  const exporting = bus.spawn(["export", "bus.jsonl"]);
  await until(() => files().length === 2, "the draft");
  exporting.kill("SIGTERM");
  assert.deepEqual(await exporting.closed, { code: 143, stdout: "", stderr: "" });
  assert.deepEqual([files(), Deno.readTextFileSync(`${bus.cwd}/bus.jsonl`)], [["bus.jsonl"], "older"]);
});
