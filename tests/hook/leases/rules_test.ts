import assert from "node:assert/strict";
import { applyReport } from "../../../src/agents/registry/records.ts";
import { acquire } from "../../../src/leases/acquire.ts";
import { whoHasFiles } from "../../../src/ops/files/who.ts";
import { whoLines } from "../../../src/ops/files/who_lines.ts";
import { prepareClaim } from "../../../src/ops/leases/claim.ts";
import { findThread } from "../../../src/threads/catalog.ts";
import { until } from "../../support/until.ts";
import { bash, BROWSE, MINUTE, ruleTest } from "./rig.ts";

const PLAIN = { paint: (_: string, text: string) => text, now: 0, limit: 9, forMore: "" };
const CHROMIUM = bash("chromium", "one", { prompt_id: "one" });

ruleTest("a tool's lease lasts through a long call, and its ttl from the last use", async (bus, ada, bob) => {
  assert.equal(await ada.begin(BROWSE), "");
  bus.world.advance(20 * MINUTE);
  assert.match(
    await bob.begin(BROWSE),
    /mcp__playwright__click did not run, because browser is held by ada#1 .*while in use/,
  );
  await ada.end(BROWSE);
  bus.world.advance(4 * MINUTE);
  await ada.begin(BROWSE);
  await ada.end(BROWSE);
  await ada.fire("Stop");
  bus.world.advance(4 * MINUTE);
  assert.match(await bob.begin(BROWSE), /expires in 1m/);
  bus.world.advance(MINUTE);
  assert.equal(await bob.begin(BROWSE), "");
  assert.deepEqual(await bus.held(), ["browser bob"]);
  assert.equal(await ada.news(), "");
  await bob.release("browser");
  assert.deepEqual((await bus.store.read((reader) => findThread(reader, "global")))!.ordinals, {});
});

ruleTest("of agents that call at once, only as many run as there are slots", async (bus, ...agents) => {
  const running = async (call: object) =>
    (await Promise.all(agents.map((agent) => agent.begin(call)))).filter((reply) => reply === "").length;
  assert.equal(await running(BROWSE), 1);
  assert.equal(await running(bash("npm test")), 2);
  assert.equal((await bus.held()).length, 3);
});

ruleTest("a command's lease ends however its call does", async (bus, ada) => {
  const transcript_path = `${bus.cwd}/transcript`;
  await Deno.writeTextFile(transcript_path, JSON.stringify({ type: "tool_result", tool_use_id: "one" }));
  const ends: Record<string, () => Promise<unknown>> = {
    success: () => ada.end(CHROMIUM),
    failure: () => ada.fire("PostToolUseFailure", CHROMIUM),
    "a result in the transcript": () => ada.end(bash("ls", "two", { transcript_path })),
    "the end of the turn": () => ada.fire("Stop"),
    "a new turn": () => ada.fire("UserPromptSubmit", { prompt: "no", prompt_id: "two" }),
    "a rest that only the screen showed": () =>
      bus.store.transact((tx) => applyReport(tx, { id: "ada", state: "idle" }, bus.registry.policy)),
    "the end of the session": () => ada.fire("SessionEnd"),
  };
  for (const [name, end] of Object.entries(ends)) {
    await ada.begin(CHROMIUM);
    await ada.fire("PermissionRequest", CHROMIUM);
    await ada.fire("UserPromptSubmit", { prompt: "typed in mid-turn", prompt_id: "one" });
    await ada.news();
    assert.deepEqual(await bus.held(), ["browser ada"], name);
    await end();
    assert.deepEqual(await bus.held(), [], name);
  }
});

ruleTest("a tool's lease ends with its agent", async (bus, ada) => {
  await ada.begin(BROWSE);
  await ada.end(BROWSE);
  await ada.fire("SessionEnd");
  assert.deepEqual(await bus.held(), []);
});

ruleTest("calls in parallel and a subagent's share one lease, which ends with the last", async (bus, ada) => {
  const calls = [CHROMIUM, bash("chromium", "two"), bash("chromium", "three", { agent_id: "helper" })];
  for (const call of calls) assert.equal(await ada.begin(call), "");
  for (const call of calls) {
    assert.deepEqual(await bus.held(), ["browser ada"]);
    await ada.end(call);
  }
  assert.deepEqual(await bus.held(), []);

  const gemini = bus.agent("gem", { kind: "gemini" });
  const twin = { tool_name: "run_shell_command", tool_input: { command: "chromium" } };
  for (const event of ["BeforeTool", "BeforeTool", "AfterTool"]) await gemini.fire(event, twin);
  assert.deepEqual(await bus.held(), ["browser gem"]);
  await gemini.fire("AfterTool", twin);
  assert.deepEqual(await bus.held(), []);
});

ruleTest("opencode's failed call ends its lease, and leaves its state alone", async (bus) => {
  const agent = bus.agent("opal", { kind: "opencode" });
  const input = { tool: "bash", sessionID: "s", callID: "c" };
  await agent.fire("", { hook: "tool.execute.before", input, output: { args: { command: "chromium" } } });
  assert.deepEqual(await bus.held(), ["browser opal"]);
  await agent.fire("", { hook: "tool.failed", input });
  assert.deepEqual(await bus.held(), []);
});

ruleTest("a command in the background keeps its lease for the ttl", async (bus, ada) => {
  for (const call of [bash("chromium &"), bash("chromium", "moved", { tool_response: { backgroundTaskId: "b" } })]) {
    await ada.begin(call);
    await ada.end(call);
    bus.world.advance(5 * MINUTE - 1);
    assert.deepEqual(await bus.held(), ["browser ada"]);
    bus.world.advance(1);
    assert.deepEqual(await bus.held(), []);
  }
});

ruleTest("a denied call takes nothing, whichever guard denies it", async (bus, ada, bob) => {
  await bob.claim("path:out.txt");
  assert.match(await ada.begin(bash("npm test > out.txt")), /out\.txt is held by bob/);
  await bob.claim("Browser");
  assert.match(await ada.begin(bash("npm test && chromium")), /chromium did not run/);
  assert.deepEqual((await bus.held()).filter((lease) => lease.endsWith("ada")), []);
});

ruleTest("a claim is enough for a call, and outlasts it whichever came first", async (bus, ada) => {
  const [claimed] = await ada.claim("browser", { ttl: MINUTE });
  assert.equal(await ada.begin(BROWSE), "");
  await ada.end(BROWSE);
  assert.equal((await ada.release("browser"))[0]!.hold.expiresAt, claimed!.expiresAt);
  assert.deepEqual(await bus.held(), []);

  await ada.begin(CHROMIUM);
  await ada.claim("browser");
  await ada.end(CHROMIUM);
  bus.world.advance(60 * MINUTE);
  assert.deepEqual(await bus.held(), ["browser ada"]);
});

ruleTest("a call that outlasts its agent's claim keeps the lease to its end", async (bus, ada, bob) => {
  await ada.claim("browser", { ttl: MINUTE });
  await ada.begin(BROWSE);
  assert.deepEqual(await bus.held(), ["browser ada"]);
  bus.world.advance(2 * MINUTE);
  assert.match(await bob.begin(BROWSE), /held by ada/);
  assert.match(await ada.end(BROWSE), /your lease on browser lapsed/);
  assert.equal(await bob.begin(BROWSE), "");
});

ruleTest("an agent inside `thread with` runs on that lease", async (bus, ada) => {
  const { claim, options } = await prepareClaim(bus.contextOf("pat"), { resources: ["browser"], ttl: MINUTE });
  await acquire(bus.store, { ...claim, wraps: true, wrapper: { id: "w" } }, options);
  assert.equal(await bus.agent("dan", { env: { MUXBUS_LEASE_INSIDE: "w" } }).begin(BROWSE), "");
  assert.match(await ada.begin(BROWSE), /held by pat/);
});

ruleTest("a queued claim is served when the call ends, before any other call", async (bus, ada, bob, cyd) => {
  await ada.begin(CHROMIUM);
  const waiting = bob.claim("browser", { wait: MINUTE });
  await until(async () => /with bob#1 waiting/.test(await cyd.begin(CHROMIUM)), "bob to queue");
  await ada.end(CHROMIUM);
  assert.match(await cyd.begin(CHROMIUM), /bob#1/);
  await waiting;
  assert.deepEqual(await bus.held(), ["browser bob"]);
});

ruleTest("a denial does not advise a wait that would be a deadlock", async (_bus, ada, bob) => {
  await ada.claim("db");
  await bob.claim("browser");
  assert.match(await ada.begin(BROWSE), /muxbus thread claim browser/);
  const waiting = bob.claim("db", { wait: MINUTE });
  const denial = await until(async () => /.*deadlock[^]*/.exec(await ada.begin(BROWSE)), "bob to queue");
  assert.doesNotMatch(denial.input, /thread claim|You will be told/);
  await ada.release("db");
  await waiting;
});

ruleTest("at the end of Codex's turn, only a command that is seen to run keeps its lease", async (bus) => {
  const codex = bus.agent("cody", { kind: "codex" });
  const id = crypto.randomUUID();
  await using command = new Deno.Command("cat", { env: { CODEX_TOOL_CALL_ID: id }, stdin: "piped" }).spawn();
  await codex.begin(bash("chromium", id));
  await codex.begin(bash("npm test", crypto.randomUUID()));
  await codex.fire("Stop");
  assert.deepEqual(await bus.held(), Deno.build.os === "linux" ? ["browser cody"] : []);
  await command.stdin.close();
});

ruleTest("a call keeps its lease when a claim made during it ends", async (bus, ada, bob) => {
  for (const end of [() => bus.world.advance(2 * MINUTE), () => ada.release("browser")]) {
    await ada.begin(CHROMIUM);
    for (const _ of [1, 2]) await ada.claim("Browser", { ttl: MINUTE });
    assert.deepEqual(await bus.held(), ["browser ada"]);
    await end();
    assert.match(await bob.begin(CHROMIUM), /held by ada/);
    await ada.end(CHROMIUM);
    assert.deepEqual(await bus.held(), []);
  }
});

ruleTest("a call keeps its lease when a `thread with` beside it ends", async (bus, ada, bob) => {
  const { claim, options } = await prepareClaim(bus.contextOf("ada"), { resources: ["browser"], ttl: MINUTE });
  await acquire(bus.store, { ...claim, wraps: true, wrapper: { id: "w" } }, options);
  assert.equal(await ada.begin(CHROMIUM), "");
  bus.world.advance(2 * MINUTE);
  assert.match(await bob.begin(CHROMIUM), /held by ada/);
  await ada.end(CHROMIUM);
  assert.deepEqual(await bus.held(), []);
});

ruleTest("a rule's lease is part of a deadlock only while a call runs under it", async (bus, ada, bob) => {
  await ada.begin(BROWSE);
  await bob.claim("db");
  const waiting = ada.claim("db", { wait: 60 * MINUTE });
  await until(() => bob.news(), "ada to queue");
  await assert.rejects(bob.claim("BROWSER", { wait: 1 }), { code: "deadlock" });
  await ada.end(BROWSE);
  await assert.rejects(bob.claim("BROWSER", { wait: 1 }), { code: "wait_expired" });
  await bob.release("db");
  await waiting;
  assert.deepEqual(await bus.held(), ["browser ada", "db ada"]);
});

ruleTest("a stopped agent loses its rule's lease, and the notice that waited for it", async (bus, ada, bob) => {
  await ada.begin(BROWSE);
  await bob.begin(BROWSE);
  const stop = (id: string) =>
    bus.store.transact((tx) => applyReport(tx, { id, state: "ended", stopped: true }, bus.registry.policy));
  await stop("ada");
  assert.deepEqual([await bus.held(), await bus.woken()], [[], ["bob"]]);
  await stop("bob");
  assert.deepEqual(await bus.woken(), []);
});

ruleTest("a denied command is advised a line that the rule lets through", async (_bus, ada, bob, cyd) => {
  for (const agent of [ada, bob]) await agent.begin(bash("npm test"));
  const [advice] = /muxbus thread .*/.exec(await cyd.begin(bash("npm test")))!;
  assert.equal(advice, "muxbus thread with tests --slots 2 --ttl 10m --renew --wait 10m -- COMMAND");
  assert.equal(await cyd.begin(bash(advice.replace("COMMAND", "npm test"))), "");
});

ruleTest("a denial, the primer and `who` say that a claim's holder is gone", async (bus, ada, bob) => {
  for (const resource of ["browser", "path:a.txt"]) await ada.claim(resource);
  const shown = async () => [
    await bob.begin(BROWSE),
    await bob.fire("SessionStart", { source: "compact" }),
    whoLines(await whoHasFiles(bus.contextOf("pat"), ["a.txt"]), true, { ...PLAIN, cwd: bus.cwd }).join("\n"),
  ];
  for (const text of await shown()) assert.doesNotMatch(text, /gone/);
  await ada.fire("SessionEnd");
  for (const text of await shown()) assert.match(text, /holder gone/);
  const denial = await bob.begin(BROWSE);
  assert.match(denial, /muxbus thread break browser/);
  assert.doesNotMatch(denial, /You will be told/);
});
