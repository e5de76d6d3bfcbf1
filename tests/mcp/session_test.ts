import assert from "node:assert/strict";
import { applyReport, listAgents, removeAgent } from "../../src/agents/registry/records.ts";
import { blankMemory } from "../../src/agents/registry/session_memory.ts";
import { listWants } from "../../src/leases/notices/wants.ts";
import type { Context } from "../../src/ops/context.ts";
import { claimLeases } from "../../src/ops/leases/claim.ts";
import { leaseStatus } from "../../src/ops/leases/status.ts";
import { postAndDeliver } from "../../src/ops/threads/deliver.ts";
import { processRef, tryProcessInfo } from "../../src/platform/process/processes.ts";
import { withStore } from "../support/store.ts";
import { contextOf, sessionOf } from "./rig.ts";

const agentsOf = ({ store, policy }: Context) => store.read((reader) => listAgents(reader, policy));
const roster = async (context: Context) => (await agentsOf(context)).map(({ id, state }) => `${id} ${state}`);
const report = ({ store, policy }: Context, fields) => store.transact((tx) => applyReport(tx, fields, policy));

Deno.test("a session whose record was removed gets another, and keeps its claims", () =>
  withStore(async (store, world) => {
    const context = contextOf(store, world);
    const { call, leave } = sessionOf(context);
    await call("claim", { resources: ["db", "gpu"] });
    const [agent] = await agentsOf(context);
    await store.transact((tx) => removeAgent(tx, agent!));
    assert.match(await call("release", { resources: ["db"] }), /^released db/);
    await leave();
    assert.deepEqual([await roster(context), (await leaseStatus(context)).holds], [["editor ended"], []]);
  }));

Deno.test("a session whose record was removed keeps its name, though an earlier one is free by then", () =>
  withStore(async (store, world) => {
    const context = contextOf(store, world);
    await report(context, { id: "editor", state: "working" });
    const { call } = sessionOf(context);
    assert.match(await call("claim", { resources: ["db"] }), /^claimed db as editor-2/);
    for (const agent of await agentsOf(context)) await store.transact((tx) => removeAgent(tx, agent));
    assert.match(await call("release", { resources: ["db"] }), /^released db[^]*Name: editor-2\./);
  }));

Deno.test("a refused session hears with no daemon that the resource is free, and the next of its name does not", () =>
  withStore(async (store, world) => {
    const context = contextOf(store, world);
    await claimLeases(context, { as: "bob", resources: ["db"], ttl: 1000 });
    await claimLeases(context, { as: "bob", resources: ["gpu"], ttl: 2000 });
    const first = sessionOf(context);
    for (const name of ["db", "gpu"]) assert.match(await first.call("claim", { resources: [name] }), /^failed \(held/);
    world.advance(1000);
    assert.match(await first.call("news"), /"db is free now/);
    assert.equal(await first.call("news"), "No news.");
    await first.leave();
    await store.transact(async (tx) => removeAgent(tx, (await listAgents(tx, context.policy))[0]!));
    world.advance(1000);
    const second = sessionOf(context);
    const news = await second.call("news");
    assert.deepEqual([/Name: editor\./.test(news), /is free/.test(news)], [true, false]);
    assert.deepEqual(await store.read(listWants), []);
  }));

Deno.test("a session that takes the name of an ended agent has nothing else of it", () =>
  withStore(async (store, world) => {
    const context = contextOf(store, world, { MUXBUS_ID: "ada" });
    await report(context, { id: "ada", state: "ended", session: "old", memory: { ...blankMemory(), primed: true } });
    assert.match(await sessionOf(context).call("news"), /Name: ada\./);
    const [{ agent, session, hooked }] = await agentsOf(context);
    assert.deepEqual({ agent, session, hooked }, { agent: "mcp", session: null, hooked: undefined });
  }));

Deno.test("a session in an agent that reports by itself leaves its state alone, and gives its own claims back", () =>
  withStore(async (store, world) => {
    const context = contextOf(store, world, { MUXBUS_ID: "ada" });
    await report(context, { id: "ada", state: "working" });
    const { call, leave } = sessionOf(context);
    assert.match(await call("claim", { resources: ["db"] }), /^claimed db as ada/);
    await leave();
    assert.deepEqual([await roster(context), (await leaseStatus(context)).holds], [["ada working"], []]);
  }));

Deno.test("Codex's request names its session, and while a subagent runs the news is left to the hooks", () =>
  withStore(async (store, world) => {
    const context = contextOf(store, world);
    const fields = { agent: "codex", state: "working", memory: { ...blankMemory(), heard: {} } };
    for (const id of ["one", "two"]) await report(context, { id, session: `s-${id}`, ...fields });
    const { call } = sessionOf(context, "codex-mcp-client", { "x-codex-turn-metadata": { session_id: "s-two" } });
    assert.match(await call("claim", { resources: ["db"] }), /^claimed db as two#s-two/);

    await postAndDeliver(context, { kind: "event", as: "bob", text: "for the agent" });
    await report(context, { id: "two", memory: { ...fields.memory, subagents: [{ id: "sub" }] } });
    assert.doesNotMatch(await call("news") + await call("agents"), /for the agent/);
    await report(context, { id: "two", memory: fields.memory });
    assert.match(await call("news"), /for the agent/);
  }));

Deno.test("an agent with no name, pane or terminal is found by the program that runs its hooks", () =>
  withStore(async (store, world) => {
    const plain = contextOf(store, world);
    const own = tryProcessInfo(Deno.pid)!;
    const context = { ...plain, caller: { ...plain.caller, processes: () => [own, own] } };
    const memory = { ...blankMemory(), runner: processRef(Deno.pid, world.env) };
    await report(context, { id: "55f322bb", agent: "gemini", state: "working", memory });
    assert.match(await sessionOf(context, "gemini-cli-mcp-client").call("agents"), /55f322bb \(you/);
    assert.match(await sessionOf(context, "editor").call("agents"), /editor \(you/);
  }));
