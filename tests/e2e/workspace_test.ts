import assert from "node:assert/strict";
import { Crew } from "../mentions/crew.ts";
import { e2e, type Sandbox, until } from "../support/e2e.ts";

const ids = async (bus: Sandbox, ...flags: string[]): Promise<string[]> =>
  (await bus.json(["thread", "list", "--json", ...flags])).map(({ ID }: { ID: string }) => ID);

const bodies = async (bus: Sandbox, thread: string): Promise<string[]> =>
  (await bus.json(["thread", "log", "--json", "--thread", thread])).map(({ Body }: { Body: string }) => Body);

const closing = (bus: Sandbox, id: string) =>
  until(async () => (await ids(bus, "--closed")).includes(id), `thread ${id} to close`);

/** Posts from a pane, and returns the thread that the message went to. */
async function postFrom(crew: Crew, pane: string, body = "hello"): Promise<string> {
  return JSON.parse((await crew.from(pane, "thread", "post", "--as", "ada", "--json", body)).stdout).Thread;
}

e2e("a window's thread is made on first write, outlasts a rename, and closes readable with the window", async (bus) => {
  const crew = await Crew.start(bus);
  const pane = await crew.tmux.newWindow(undefined, { name: "Better Lingo" });
  await crew.from(pane, "thread", "log");
  assert.deepEqual(await ids(bus), ["global"]);
  assert.match(await crew.inShell(pane, "muxbus thread post --as ada one"), /note \(better-lingo\): one/);

  await crew.tmux.run("rename-window", "-t", pane, "Shopee");
  const neighbour = await crew.tmux.newPane(undefined, { target: pane });
  assert.equal(await postFrom(crew, neighbour, "two"), "better-lingo");
  assert.match((await crew.from(neighbour, "thread", "log")).stdout, /one\n.*two\n/);
  assert.match((await bus.ok(["thread", "list"])).stdout, /better-lingo +Shopee +2 .*the Better Lingo window/);
  const env = { ...await crew.tmux.envOf(pane), BERMUDA_THREAD: "global" };
  assert.match((await bus.ok(["thread", "post", "--as", "ada", "aside"], { env })).stdout, /\(global\)/);

  await crew.tmux.run("kill-window", "-t", pane);
  await closing(bus, "better-lingo");
  assert.deepEqual(await ids(bus), ["global"]);
  assert.match((await bus.ok(["thread", "list", "--closed"])).stdout, /better-lingo +\(gone\) +2 /);
  assert.deepEqual(await bodies(bus, "better-lingo"), ["one", "two"]);
  const refused = await bus.run(["thread", "post", "--as", "ada", "--thread", "better-lingo", "three"]);
  assert.equal(refused.code, 1);
  assert.match(refused.stderr, /is closed.*thread reopen better-lingo/);

  await bus.ok(["thread", "reopen", "better-lingo"]);
  await crew.post("three", "--thread", "better-lingo");
  assert.match((await bus.ok(["thread", "list"])).stdout, /better-lingo +- +3 /);
});

e2e("20 first writes at once from one window make one thread", async (bus) => {
  const crew = await Crew.start(bus);
  const env = await crew.tmux.envOf(await crew.tmux.newWindow(undefined, { name: "rush" }));
  await Promise.all(Array.from({ length: 20 }, (_, n) => bus.ok(["thread", "post", "--as", `a${n}`, "hi"], { env })));
  assert.deepEqual(await ids(bus), ["global", "rush"]);
  assert.equal((await bodies(bus, "rush")).length, 20);
});

e2e("a thread is named after its window, else its directory, and never takes an id that is in use", async (bus) => {
  const crew = await Crew.start(bus);
  const threadOf = async (name?: string) => postFrom(crew, await crew.tmux.newWindow("exec cat", { name }));
  assert.equal(await threadOf("API"), "api");
  assert.match(await threadOf("API"), /^api-[0-9a-z]{6}$/);
  assert.equal(await threadOf(), "work");
  for (const name of ["global", "日本語"]) assert.match(await threadOf(name), /^ws-[0-9a-z]{6}$/);
});

e2e("after a tmux restart, a reused window id gets a new thread and the old one closes", async (bus) => {
  const crew = await Crew.start(bus);
  assert.equal(await postFrom(crew, crew.tmux.pane, "before"), "work");
  await crew.tmux.restart();
  const second = await postFrom(crew, crew.tmux.pane, "after");
  await closing(bus, "work");
  assert.deepEqual(await ids(bus), ["global", second]);
  assert.deepEqual([await bodies(bus, "work"), await bodies(bus, second)], [["before"], ["after"]]);
});

e2e("a thread stays open while a lease taken there is live, and one made by hand stays open", async (bus) => {
  const crew = await Crew.start(bus);
  const holder = await crew.tmux.newWindow("exec cat", { name: "holder" });
  const witness = await crew.tmux.newWindow("exec cat", { name: "witness" });
  bus.env.MUXBUS_PID = "7";
  await crew.from(holder, "thread", "claim", "browser", "--as", "ada");
  await crew.from(holder, "thread", "new", "by-hand");
  await postFrom(crew, witness);
  await crew.tmux.run("kill-window", "-t", holder, ";", "kill-window", "-t", witness);
  await closing(bus, "witness");
  assert.deepEqual(await ids(bus), ["global", "by-hand", "holder"]);
  assert.match((await bus.run(["thread", "close", "holder"])).stderr, /cannot be closed: ada#7 holds browser/);
  await bus.ok(["thread", "release", "browser", "--as", "ada"]);
  await closing(bus, "holder");
  assert.equal((await bodies(bus, "holder")).length, 2);
});

for (const trouble of ["frozen", "hidden"]) {
  e2e(`a ${trouble} tmux closes nothing and fails no post`, async (bus) => {
    const crew = await Crew.start(bus);
    const other = new Crew(bus, await bus.tmux());
    const witness = await other.tmux.newWindow("exec cat", { name: "witness" });
    const bob = await crew.agent("bob");
    const env = await crew.tmux.envOf(crew.tmux.pane);
    const server = Number(env.TMUX.split(",")[1]);
    const { socket } = crew.tmux;
    assert.equal(await postFrom(crew, crew.tmux.pane), "work");
    await postFrom(other, witness);

    if (trouble === "frozen") Deno.kill(server, "SIGSTOP");
    else await Deno.rename(socket, `${socket}.hidden`);
    // The round that closes the witness has asked the troubled server too.
    await other.tmux.run("kill-window", "-t", witness);
    const poster = bus.spawn(["thread", "post", "--as", "ada", "@bob anybody?"], { env });
    await Promise.all([closing(bus, "witness"), poster.waitFor("note (global): @bob anybody?")]);
    assert.deepEqual(await ids(bus), ["global", "work"]);

    if (trouble === "frozen") Deno.kill(server, "SIGCONT");
    else await Deno.rename(`${socket}.hidden`, socket);
    const { code, stderr } = await poster.closed;
    assert.equal(code, 0);
    assert.match(stderr, /using thread global[^]*could not ask tmux who is live/);
    assert.equal(await postFrom(crew, crew.tmux.pane), "work");
    await crew.drained();
    assert.deepEqual(bob.prompts, ["[thread global] ada: @bob anybody?"]);
  });
}

e2e("close and reopen work by hand on a window's thread, and rm lets the window start afresh", async (bus) => {
  const crew = await Crew.start(bus);
  const env = await crew.tmux.envOf(crew.tmux.pane);
  await postFrom(crew, crew.tmux.pane, "one");
  assert.equal((await bus.ok(["thread", "close", "work"])).stdout, "closed thread work\n");
  assert.match((await bus.run(["thread", "post", "--as", "ada", "no"], { env })).stderr, /work is closed/);
  assert.match((await bus.run(["thread", "close", "global"])).stderr, /cannot be closed/);
  assert.match((await bus.run(["thread", "reopen", "wrk"])).stderr, /did you mean work/);
  assert.equal((await bus.json(["thread", "reopen", "work", "--json"])).ClosedAt, null);
  assert.equal(await postFrom(crew, crew.tmux.pane, "two"), "work");
  await bus.ok(["thread", "rm", "work", "--force"]);
  await postFrom(crew, crew.tmux.pane, "three");
  assert.deepEqual(await bodies(bus, "work"), ["three"]);
});
