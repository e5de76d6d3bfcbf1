import assert from "node:assert/strict";
import { join } from "node:path";
import { ROOT } from "../../scripts/lib/project.ts";
import { METHODS } from "../../src/daemon/socket/methods.ts";
import { Crew, fromPat } from "../mentions/crew.ts";
import { e2e, type Process, type Sandbox, until } from "../support/e2e.ts";
import { type Peer, serve, withPeers } from "../support/socket.ts";

// Whatever says who the daemon is must not rub off on its clients.
const DAEMON_ENV = { MUXBUS_ID: "daemon", MUXBUS_PID: "7", MUXBUS_THREAD: "elsewhere", TMUX_PANE: "%9" };

/** Registers a test with a daemon, one client and a way to connect more. */
function onSocket(
  name: string,
  body: (bus: Sandbox, peer: Peer, connect: () => Promise<Peer>, daemon: Process) => Promise<void>,
): void {
  e2e(name, async (bus) => {
    const daemon = await serve(bus, { env: DAEMON_ENV });
    await withPeers(bus.socket, async (connect) => await body(bus, await connect(), connect, daemon));
  });
}

const run = (bus: Sandbox, line: string) =>
  bus.run(["thread", ...line.split(" "), "--json"], { env: { MUXBUS_PID: "123" } });

async function cli(bus: Sandbox, line: string) {
  const { code, stdout, stderr } = await run(bus, line);
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
}

const result = (type: string, fields: object, warnings: string[] = []) => ({ type, ...fields, warnings });
const codeOf = async (peer: Peer, method: string, params: unknown) => (await peer.ask(method, params)).error?.code;
const bodies = ({ messages }) => messages.map(({ Body }) => Body);
const leases = async (peer: Peer) => (await peer.call("thread.status")).leases;
const holders = async (peer: Peer) => (await leases(peer)).map(({ Holder }) => `${Holder.Name}#${Holder.PID}`);
const untilQueued = (peer: Peer, count: number) =>
  until(async () => ((await leases(peer))[0].Waiting?.length ?? 0) === count, `a queue of ${count}`);
const untilWaiting = (peer: Peer, waiting: boolean) =>
  until(async () => (await peer.call("thread.asks")).asks[0]?.Waiting === waiting, `an ask with Waiting ${waiting}`);

Deno.test("the protocol's page has a row for every method", () => {
  const page = Deno.readTextFileSync(join(ROOT, "docs/protocol.md"));
  assert.deepEqual(Object.keys(METHODS).filter((name) => !page.includes(`\n| \`${name}\` `)), []);
});

Deno.test("the socket serves every method that the protocol's page has a row for", () => {
  const page = Deno.readTextFileSync(join(ROOT, "docs/protocol.md"));
  const tables = page.split("\n\n").filter((block) => block.startsWith("| Method "));
  const documented = tables.flatMap((table) => [...table.matchAll(/^\| `(\S+)` /gm)].map(([, name]) => name));
  assert.deepEqual(documented.sort(), Object.keys(METHODS).sort());
});

onSocket("facts on the socket are those of the command line", async (bus, peer) => {
  const fact = await peer.call("thread.event", { as: "ada", text: "frozen", key: "deploys", ttl: "2h" });
  const facts = await cli(bus, "facts");
  assert.deepEqual([fact, fact.Key, typeof fact.ExpiresAt], [result("posted", facts[0]), "deploys", "string"]);
  assert.deepEqual(await peer.call("thread.facts", {}), result("facts", { facts }));
  assert.equal(await codeOf(peer, "thread.retract", { as: "bob" }), "invalid_params");
  assert.equal((await peer.call("thread.retract", { as: "bob", key: "Deploys", why: "done" })).Retracts, fact.Seq);
  assert.deepEqual((await peer.call("thread.facts", {})).facts, []);
});

onSocket("threads on the socket are those of the command line, in the same shapes", async (bus, peer) => {
  const created = await peer.call("thread.new", { id: "shop", about: "the shop" });
  assert.deepEqual(created, result("created", (await cli(bus, "list")).find(({ ID }) => ID === "shop")));
  const note = await peer.call("thread.post", { as: "ada", text: "-\u0000 日本語\n\ud800", thread: "shop" });
  const event = await peer.call("thread.event", { as: "ada", pid: 5, text: "reset", thread: "shop" });
  await cli(bus, "post --as bob --thread shop typed");
  const log = await cli(bus, "log --thread shop");
  assert.deepEqual([note, event], [result("posted", log[0]), result("posted", log[1])]);
  assert.deepEqual([note.Body, event.Kind, event.By.PID], ["-\u0000 日本語\n\ufffd", "event", "5"]);
  assert.deepEqual(await peer.call("thread.log", { thread: "shop" }), result("messages", { messages: log }));

  const limited = await peer.call("thread.log", { all: true, limit: 1, since: "1h", thread: null });
  const { stderr } = await run(bus, "log --all --limit 1 --since 1h");
  assert.deepEqual([bodies(limited), `muxbus: ${limited.warnings}\n`], [["typed"], stderr]);
  for (const filter of [{ kind: "event, ask" }, { kind: ["event"] }, { grep: "^RES+et$" }, { grep: "ada#5" }]) {
    assert.deepEqual(bodies(await peer.call("thread.log", { thread: "shop", ...filter })), ["reset"]);
  }
  assert.equal(bodies(await peer.call("thread.log", { thread: "shop", unread: true, as: "cy", limit: 2 })).length, 2);
  assert.deepEqual(await cli(bus, "log --thread shop --unread --as cy"), [log[2]]);

  const closed = await peer.call("thread.close", { id: "shop" });
  const listed = await cli(bus, "list --closed");
  assert.deepEqual(closed, result("closed", listed[0]));
  assert.deepEqual(await peer.call("thread.list", { closed: true }), result("threads", { threads: listed }));
  assert.deepEqual(await peer.call("thread.reopen", { id: "shop" }), { ...closed, type: "reopened", ClosedAt: null });
  assert.deepEqual(
    (await peer.ask("thread.rm", { id: "shop" })).error,
    JSON.parse((await run(bus, "rm shop")).stdout).error,
  );
  assert.deepEqual(
    await peer.call("thread.rm", { id: "shop", force: true }),
    result("removed", { ID: "shop", Messages: 3 }),
  );
  assert.deepEqual((await peer.call("thread.list")).threads.map(({ ID }) => ID), ["global"]);
});

onSocket("a client has nothing of the daemon's name, pid, thread, pane or directory", async (bus, peer) => {
  for (const method of ["thread.post", "thread.ask"]) {
    assert.equal(await codeOf(peer, method, { text: "x" }), "no_identity");
  }
  assert.equal(await codeOf(peer, "thread.whoami", { as: " " }), "no_identity");
  const holder = { Name: "ada", JobID: "", RunID: "", PID: "socket" };
  assert.partialDeepStrictEqual(await peer.call("thread.post", { as: "ada", text: "x" }), {
    Thread: "global",
    By: holder,
  });
  assert.deepEqual(
    await peer.call("thread.whoami", { as: "ada" }),
    result("identity", { ...holder, NameSource: "the request", PIDSource: "the socket's default" }),
  );
  const { Seq: seq } = await peer.call("thread.ask", { as: "ada", text: "x" });
  await peer.call("thread.retract", { as: "ada", seq });
  await peer.call("thread.claim", { as: "ada", resource: "db" });
  await peer.call("thread.break", { as: "ada", resource: "db", why: "x" });
  assert.deepEqual((await cli(bus, "log")).map(({ By }) => By), Array(5).fill(holder));
  assert.match((await run(bus, "post --as bob @ada")).stderr, /nobody live answers to @ada/);

  const claim = (resource: string, cwd?: string) => peer.ask("thread.claim", { as: "ada", resource, cwd });
  assert.equal((await claim("path:src")).error.code, "no_directory");
  assert.equal((await claim("path:src", bus.bin)).result.leases[0].Resource, `path:${bus.bin}/src`);
  assert.equal((await claim("path:~/notes")).result.leases[0].Resource, `path:${bus.home}/notes`);
});

onSocket("leases on the socket are those of the command line, in the same shapes", async (bus, peer) => {
  const ada = { as: "ada", pid: 1 };
  const claimed = await peer.call("thread.claim", { ...ada, resources: ["db", "gpu"], ttl: "20m", why: "tests" });
  const status = await cli(bus, "status");
  assert.deepEqual(claimed, result("claimed", { leases: status }));
  assert.deepEqual(await peer.call("thread.status"), result("leases", { leases: status }));
  const { leases: [port] } = await peer.call("thread.claim", { ...ada, resource: "port", ttl_ms: 1_200_000, slots: 2 });
  for (const { Since, ExpiresAt } of [status[0], port]) {
    assert.equal(Date.parse(ExpiresAt) - Date.parse(Since), 1_200_000);
  }
  assert.equal((await cli(bus, "claim port --slots 2 --as bob"))[0].Slot, 2);

  for (const params of [ada, { token: status[0].Seq }]) {
    assert.deepEqual(await peer.call("thread.check", { ...params, resource: "db" }), result("current", status[0]));
  }
  assert.equal(await codeOf(peer, "thread.check", { as: "bob", resource: "db" }), "not_current");
  const { error } = await peer.ask("thread.claim", { as: "bob", resource: "db" });
  assert.partialDeepStrictEqual(error, { code: "held", resource: "db", holders: ["ada#1"] });
  assert.match(error.message, /^db is held by ada#1 .*tests/);
  assert.deepEqual(
    await peer.call("thread.release", { ...ada, resources: ["db", "gpu"] }),
    result("released", { leases: status }),
  );

  const broken = await peer.call("thread.break", { as: "cy", resource: "port", slot: 1, why: "stuck" });
  assert.deepEqual([broken.type, broken.leases], ["broken", [port]]);
  assert.match(broken.warnings.join(), /could not tell ada/);
  assert.deepEqual(await holders(peer), ["bob#123"]);
});

onSocket(
  "a holder is a name and a pid, on any connection, and never a shell by accident",
  async (bus, peer, connect) => {
    const [other, db] = [await connect(), { as: "a", resource: "db" }];
    await cli(bus, "claim db --as a");
    assert.deepEqual([await codeOf(peer, "thread.claim", db), await codeOf(peer, "thread.release", db)], [
      "held",
      "not_held",
    ]);
    await peer.call("thread.release", { ...db, pid: "123" });

    assert.deepEqual((await peer.call("thread.claim", db)).warnings, []);
    assert.deepEqual([(await run(bus, "claim db --as a")).code, (await run(bus, "release db --as a")).code], [1, 1]);
    assert.equal(await codeOf(other, "thread.claim", { ...db, pid: 2 }), "held");
    assert.match((await other.call("thread.claim", db)).warnings.join(), /a#socket held db already; .* give no pid/);
    peer.close();
    await (await connect()).call("thread.release", db);

    await other.call("thread.claim", { ...db, pid: 1 });
    assert.deepEqual((await other.call("thread.claim", { ...db, pid: "1" })).warnings, []);
    for (const pid of [2, undefined]) assert.equal(await codeOf(other, "thread.claim", { ...db, pid }), "held");
  },
);

onSocket("while_alive ties a lease to the pid that the client gives, and never to the daemon", async (bus, peer) => {
  const claim = { as: "a", resource: "db", while_alive: true };
  assert.equal(await codeOf(peer, "thread.claim", claim), "no_agent");
  const program = bus.start(["sleep", "600"]);
  await peer.call("thread.claim", { ...claim, pid: program.pid });
  assert.deepEqual(await holders(peer), [`a#${program.pid}`]);
  program.kill();
  await program.closed;
  assert.deepEqual(await holders(peer), []);
});

onSocket("a claim waits its turn, and leaves the queue with its client", async (bus, peer, connect) => {
  await cli(bus, "claim db --as owner");
  const { error } = await peer.ask("thread.claim", { as: "hasty", resource: "db", wait_ms: 1 });
  assert.deepEqual([error.code, error.warnings.length], ["wait_expired", 1]);
  const [leaver, stayer] = [await connect(), await connect()];
  await leaver.send({ id: 1, method: "thread.claim", params: { as: "leaver", resource: "db", wait: "1h" } });
  await untilQueued(peer, 1);
  await stayer.send({ id: 1, method: "thread.claim", params: { as: "stayer", resource: "db", wait: "1h" } });
  await stayer.connection.closeWrite();
  await untilQueued(peer, 2);
  leaver.close();
  await untilQueued(peer, 1);
  await cli(bus, "release db --as owner");
  assert.equal((await stayer.read()).result.leases[0].Holder.Name, "stayer");
  assert.deepEqual((await cli(bus, "log --kind claim")).map(({ By }) => By.Name), ["owner", "stayer"]);
});

onSocket("a lease that comes free just as its waiter leaves is not left held", async (_bus, peer, connect) => {
  await peer.call("thread.claim", { as: "owner", resource: "db" });
  await peer.call("thread.claim", { as: "leaver", resource: "mine" });
  const leaver = await connect();
  await leaver.send({ id: 1, method: "thread.claim", params: { as: "leaver", resources: ["db", "mine"], wait: "1h" } });
  await untilQueued(peer, 1);
  leaver.close();
  await peer.call("thread.release", { as: "owner", resource: "db" });
  await peer.call("thread.claim", { as: "next", resource: "db", wait: "1m" });
  assert.deepEqual(await holders(peer), ["leaver#socket", "next#socket"]);
});

onSocket("the waits of a killed daemon's clients end, and their leases stay", async (bus, peer, connect, daemon) => {
  await peer.call("thread.claim", { as: "owner", resource: "db" });
  await (await connect()).send({ method: "thread.claim", params: { as: "a", resource: "db", wait: "1h" } });
  await (await connect()).send({ method: "thread.ask", params: { as: "a", text: "well?", wait: "1h" } });
  await untilQueued(peer, 1);
  await untilWaiting(peer, true);
  daemon.kill("SIGKILL");
  await daemon.closed;
  assert.deepEqual((await cli(bus, "status")).map(({ Holder, Waiting }) => [Holder.Name, Waiting]), [[
    "owner",
    undefined,
  ]]);
  assert.equal((await cli(bus, "asks"))[0].Waiting, false);
});

onSocket("an ask is answered from either side, and stays open if its client leaves", async (bus, peer, connect) => {
  const asker = await connect();
  const waiting = asker.call("thread.ask", { as: "ada", text: "ship it?", wait: "1h" });
  await untilWaiting(peer, true);
  const open = await cli(bus, "asks");
  assert.deepEqual(await peer.call("thread.asks"), result("asks", { asks: open }));
  const answer = await cli(bus, `answer ${open[0].Seq} yes --as pat`);
  assert.deepEqual(await waiting, result("answered", answer));
  assert.equal(await codeOf(peer, "thread.answer", { as: "pat", seq: open[0].Seq, text: "no" }), "already_answered");

  const shell = cli(bus, "ask port? --as bob --wait 1h");
  await untilWaiting(peer, true);
  const answered = await peer.call("thread.answer", { as: "pat", seq: answer.Seq + 1, text: "8080" });
  assert.deepEqual(answered, result("answered", await shell));

  await asker.send({ id: 1, method: "thread.ask", params: { as: "ada", text: "left", wait_ms: 3_600_000 } });
  await untilWaiting(peer, true);
  asker.close();
  await untilWaiting(peer, false);
  const { error } = await peer.ask("thread.ask", { as: "ada", text: "late", wait: "1ms" });
  assert.deepEqual([error.code, /stays open/.test(error.message)], ["timeout", true]);
  const asked = await peer.call("thread.ask", { as: "ada", text: "whenever" });
  assert.deepEqual(asked, result("asked", (await cli(bus, "log")).at(-1)));
  assert.deepEqual((await cli(bus, "asks")).map(({ Seq }) => Seq), [error.seq - 1, error.seq, asked.Seq]);
});

onSocket("a client that has left marks nothing as read", async (_bus, peer, connect, daemon) => {
  await peer.call("thread.post", { as: "ada", text: "news" });
  const [leaver, unread] = [await connect(), { as: "bob", unread: true }];
  daemon.kill("SIGSTOP");
  await leaver.send({ method: "thread.log", params: unread }, { method: "thread.new", params: { id: "after" } });
  leaver.close();
  daemon.kill("SIGCONT");
  await until(async () => (await peer.call("thread.list")).threads.length === 2, "the request behind the read");
  assert.deepEqual(bodies(await peer.call("thread.log", unread)), ["news"]);
});

onSocket("a client's mentions are typed or queued, and it is told which", async (bus, peer) => {
  const crew = await Crew.start(bus);
  const [bob] = [await crew.agent("bob"), await crew.agent("cy", { state: "blocked" })];
  const { warnings } = await peer.call("thread.post", { as: "ci", text: "@bob @cy @nobody it is green" });
  assert.match(warnings.join("\n"), /^told bob .*\nqueued for cy .*blocked.*\nnobody live answers to @nobody$/);
  assert.deepEqual(bob.prompts, ["[thread global] ci: @bob @cy @nobody it is green"]);
  const mentions = await crew.outbox();
  assert.deepEqual([mentions.length, await peer.call("thread.outbox")], [1, result("mentions", { mentions })]);
});

onSocket("a bad request is refused with its cause, and changes nothing", async (bus, peer) => {
  const [post, claim] = [{ as: "a", text: "x" }, { as: "a", resource: "db" }];
  const cases: [method: string, params: unknown, code: string, cause: RegExp][] = [
    ["post", undefined, "invalid_params", /^text is missing/],
    ["post", [], "invalid_params", /must be an object/],
    ["post", { ...post, text: 7 }, "invalid_params", /^text must be a string/],
    ["post", { ...post, text: " " }, "empty_message", /empty/],
    ["post", { ...post, text: "é".repeat(16385) }, "too_large", /32 KiB/],
    ["post", { ...post, as: "a".repeat(513) }, "too_large", /512 bytes/],
    ["post", { ...post, as: "a\0" }, "invalid_params", /^as must not hold a NUL/],
    ["post", { ...post, thread: "nowhere" }, "unknown_thread", /nowhere/],
    ["post", { ...post, pid: " " }, "invalid_params", /^pid is empty/],
    ["post", { ...post, pid: 1.5 }, "invalid_params", /^pid must be/],
    ["post", { ...post, pid: "1".repeat(513) }, "too_large", /^pid is over/],
    ["post", { ...post, cwd: "here" }, "invalid_params", /^cwd must be an absolute path/],
    ["claim", { ...claim, tll: "1m" }, "invalid_params", /no parameter "tll"; .* ttl,/],
    ["claim", { ...claim, constructor: 1 }, "invalid_params", /no parameter "constructor"/],
    ["claim", { as: "a" }, "invalid_params", /either resource or resources/],
    ["claim", { ...claim, resources: ["gpu"] }, "invalid_params", /either resource or resources/],
    ["claim", { as: "a", resources: [] }, "no_resource", /no resource/],
    ["claim", { as: "a", resources: Array.from({ length: 33 }, (_, n) => `r${n}`) }, "too_large", /limit is 32/],
    ["claim", { ...claim, ttl: 20 }, "invalid_params", /^ttl must be a duration/],
    ["claim", { ...claim, ttl: "soon" }, "invalid_params", /^ttl: "soon" is not a duration/],
    ["claim", { ...claim, ttl: "1m", ttl_ms: 1 }, "invalid_params", /not both/],
    ["claim", { ...claim, ttl_ms: -1 }, "bad_ttl", /negative/],
    ["claim", { ...claim, ttl_ms: 9e15 }, "invalid_params", /100 years/],
    ["claim", { ...claim, slots: 0 }, "invalid_params", /^slots must be at least 1/],
    ["claim", { ...claim, why: "w".repeat(32769) }, "too_large", /32 KiB/],
    ["break", { ...claim, why: "" }, "invalid_params", /why is empty/],
    ["new", { id: "x", about: "w".repeat(32769) }, "too_large", /limit/],
    ["rm", { id: "x", force: "false" }, "invalid_params", /^force must be true or false/],
    ["log", { follow: true }, "invalid_params", /no parameter "follow"/],
    ["log", { grep: "(?=a)" }, "bad_pattern", /lookaround/],
    ["log", { grep: ".{1000}.{1000}" }, "too_large", /1000 steps/],
    ["answer", { ...post, seq: 99 }, "unknown_ask", /99/],
  ];
  for (const [method, params, code, cause] of cases) {
    const { error } = await peer.ask(`thread.${method}`, params);
    assert.equal(error?.code, code, `${cause} gave ${JSON.stringify(error)}`);
    assert.match(error.message, cause);
  }
  assert.deepEqual([await cli(bus, "log --all"), (await cli(bus, "list")).length], [[], 1]);
  assert.deepEqual(await peer.ask("thread.with", {}), { id: 1, error: { code: "unknown_method" } });
});

onSocket("a pattern that would backtrack for ever does not hang the daemon", async (_bus, peer) => {
  await peer.call("thread.post", { as: "bob", text: `${"a".repeat(200)}!` });
  assert.deepEqual((await peer.call("thread.log", { grep: "^(a+)+$" })).messages, []);
});

onSocket("clients that claim at once take turns, with rising tokens", async (_bus, _peer, connect) => {
  const history: (number | "done")[] = [];
  await Promise.all(Array.from({ length: 30 }, async (_, n) => {
    const [peer, lease] = [await connect(), { as: "worker", pid: n + 1, resource: "db" }];
    history.push((await peer.call("thread.claim", { ...lease, wait: "1h" })).leases[0].Seq);
    await peer.call("thread.check", lease);
    history.push("done");
    await peer.call("thread.release", lease);
  }));
  assert.deepEqual(history, Array.from({ length: 30 }, (_, n) => [2 * n + 1, "done"]).flat());
});

onSocket("mentions of one agent by several clients at once each arrive whole and once", async (bus, _peer, connect) => {
  const crew = await Crew.start(bus);
  const bob = await crew.agent("bob");
  const texts = ["@bob one", "@bob three", "@bob two", "@bob zero"];
  await Promise.all(texts.map(async (text) => await (await connect()).call("thread.post", { as: "pat", text })));
  await crew.drained();
  assert.deepEqual(bob.prompts.toSorted(), texts.map(fromPat));
});
