import assert from "node:assert/strict";
import * as fc from "fast-check";
import { NAMED_KEYS } from "../../../src/harnesses/keys.ts";
import { argumentPieces, herdrName } from "../../../src/panes/herdr/text.ts";
import { multiplexerFor } from "../../../src/panes/connect.ts";
import type { PaneRef } from "../../../src/panes/pane.ts";
import { peek } from "../../../src/panes/peek.ts";
import { requirePane, snapshots } from "../../../src/panes/snapshots.ts";
import { type TypeOptions, typeText } from "../../../src/panes/typing/typing.ts";
import { waitForOutput } from "../../../src/panes/wait_for_output.ts";
import { type HerdrServer, onHerdr, onStandIn } from "../../herdr/rig.ts";
import { quote, until } from "../../support/e2e.ts";

async function send({ bus }: HerdrServer, pane: PaneRef, text: string, options: Partial<TypeOptions> = {}) {
  const sender = { env: bus.env, lockDirectory: `${bus.state}/panes` };
  const result = await typeText(pane, text, { ...sender, ...options });
  return result.outcome === "refused" ? result.code : result.outcome;
}

async function statusOf({ bus }: HerdrServer, pane: PaneRef) {
  return (await snapshots([pane], bus.env)).pane(pane).status;
}

Deno.test("any name is fitted to herdr's grammar, and one that fits is kept", async () => {
  assert.deepEqual(["agent-main", "Shop/API", "2nd", "José", "日本"].map(herdrName), [
    ...["agent-main", "shop-api", "agent-2nd", "jose", "agent"],
  ]);
  const names = fc.string({ unit: "binary", maxLength: 60 });
  await fc.assert(fc.property(names, (name) => /^[a-z][a-z0-9_-]{0,31}$/.test(herdrName(name))), { seed: 1 });
});

Deno.test("text is cut into whole characters that fit an argument and look like no flag", () => {
  for (const text of ["--session", `${"x".repeat(24_000)}--remote=a`, `a${"😀".repeat(70_000)}`, "-".repeat(50)]) {
    const pieces = argumentPieces(text);
    assert.equal(pieces.join(""), text);
    for (const piece of pieces) {
      assert.ok(piece.isWellFormed() && new Blob([piece]).size < 128 * 1024 && !/^--\w/.test(piece));
    }
  }
});

onStandIn("the stand-in records a call that herdr does not allow", "it tests the stand-in", async (herdr, bus) => {
  const env = herdr.envOf(herdr.bare({}));
  const calls = ["api snapshot --json", "agent send w1:p1 hi", "pane read w1:p1", "pane send-text w1:p1 --handoff"];
  for (const call of calls) assert.equal((await bus.sh(`herdr ${call}`, { env })).code, 2);
  assert.equal(herdr.violations.splice(0).length, calls.length);
});

onHerdr("only a good answer from herdr proves a pane gone", async (herdr) => {
  const pane = herdr.bare();
  const closed = herdr.ref(pane);
  herdr.closePane(pane);
  assert.equal(await statusOf(herdr, closed), "gone");
  for (const fault of ["server_not_running", "server_unavailable", "protocol_mismatch", "novel", "lost", "garbled"]) {
    herdr.fault = fault;
    assert.equal(await statusOf(herdr, closed), "unknown", fault);
  }
  herdr.fault = ([, verb]) => verb === "get" ? "lost" : undefined;
  assert.equal(await statusOf(herdr, { ...closed, instance: "" }), "unknown");
  herdr.fault = undefined;
  assert.equal(await statusOf(herdr, { ...closed, instance: "" }), "gone");
});

onStandIn("a herdr server older than 0.8.2 is not used", "a real herdr has one version", async (herdr, { env }) => {
  const pane = herdr.ref(herdr.bare());
  herdr.model.version = "0.8.1";
  await assert.rejects(requirePane(pane, env), /is 0\.8\.1, and muxbus needs 0\.8\.2/);
  assert.equal(await send(herdr, pane, "hi", { force: true }), "unreachable");
  herdr.model.version = "0.10.0";
  assert.equal(await statusOf(herdr, pane), "present");
});

onHerdr("text reaches a herdr agent whole, as one prompt", async (herdr) => {
  const agent = await herdr.start();
  const texts = ["--session", "-- two\nlines;\tC-c 日本語", "界".repeat(100_000)];
  for (const text of texts) assert.equal(await send(herdr, herdr.ref(agent), text), "submitted");
  assert.deepEqual(agent.fake.prompts, texts);
});

onHerdr("a paste that breaks off is closed and not submitted", async (herdr) => {
  const agent = await herdr.start();
  herdr.fault = ([, verb, , text]) => verb === "send-text" && text!.startsWith("x") ? "pane_send_failed" : undefined;
  assert.equal(await send(herdr, herdr.ref(agent), "x".repeat(30_000)), "unconfirmed");
  assert.ok((await agent.fake.received()).endsWith("x\x1b[201~"));
  assert.deepEqual(agent.fake.prompts, []);
});

onHerdr("a program that asked for no paste marks gets none", async (herdr, bus) => {
  const pane = await herdr.shell({}, "tee got");
  await until(() => Deno.statSync(`${bus.cwd}/got`), "tee to start");
  assert.equal(await send(herdr, herdr.ref(pane), "--remote=x", { anyProgram: true }), "entered");
  assert.equal(await until(() => Deno.readTextFileSync(`${bus.cwd}/got`), "the line"), "--remote=x\n");
});

onHerdr("every named key reaches a herdr pane as a terminal would send it", async (herdr, bus) => {
  const pane = await herdr.shell({}, `sh -c 'stty raw -echo; exec cat > got'`);
  await until(() => Deno.statSync(`${bus.cwd}/got`), "cat to start");
  await multiplexerFor(herdr.ref(pane), bus.env).press(pane.id, [...NAMED_KEYS, "3"]);
  const got = () => Deno.readTextFileSync(`${bus.cwd}/got`);
  await until(() => got().endsWith("3"), "the last key");
  assert.equal(got(), "\r\x1b\x1b[A\x1b[B\x1b[D\x1b[C\x1b[1;2D\x0f\x1d3");
});

onHerdr("nothing is typed into a herdr agent that is blocked, has a draft or is now a shell", async (herdr) => {
  const [blocked, drafting, shell] = await Promise.all([
    herdr.start({ status: "blocked" }),
    herdr.start({ scene: { draft: "half a thought" } }),
    herdr.shell(),
  ]);
  await herdr.terminals.waitFor(shell.screen, "$");
  // herdr may still list an agent that has just exited.
  herdr.detect(shell);
  const outcomes = await Promise.all([blocked, drafting, shell].map((pane) => send(herdr, herdr.ref(pane), "hi")));
  assert.deepEqual(outcomes, ["blocked", "draft", "shell"]);
  assert.deepEqual(herdr.writes, []);
});

onHerdr("the checks read the live screen of a pane that a person has scrolled back", async (herdr, bus) => {
  // An empty input box lies at the start of the history, as in a transcript of an earlier session.
  const rule = "─".repeat(40);
  const script = `printf '%s\\n' ${rule} '❯ ' ${rule} '  ? for shortcuts'; yes '' | head -n 150; exec "$@"`;
  const fake = herdr.fakeAgent({ draft: "half a thought" });
  const pane = await herdr.shell({}, `sh -c ${quote(script)} sh ${fake.line}`);
  await fake.attach(pane.screen);
  await herdr.recognise(pane, { status: "idle" });
  await herdr.scrollBack(pane);
  const visible = await bus.sh(`herdr pane read ${pane.id} --source visible`, { env: herdr.envOf(pane) });
  assert.match(visible.stdout, /^─+\n❯\n/);

  assert.equal(await send(herdr, herdr.ref(pane), "hi"), "draft");
  assert.match(await peek(herdr.ref(pane), { env: bus.env, lines: 0 }), /half a thought/);
  await fake.show({ menu: ["Yes", "No"] });
  assert.equal(await send(herdr, herdr.ref(pane), "hi"), "menu");
  assert.deepEqual(herdr.writes, []);
  await fake.show({ suggestion: "a dim suggestion" });
  assert.ok(herdr.state().panes[0]!.scroll.offset_from_bottom > 0);
  assert.equal(await send(herdr, herdr.ref(pane), "hi"), "submitted");
  assert.deepEqual(fake.prompts, ["hi"]);
});

onHerdr("a moved pane is reached by its old ids too, by one sender at a time", async (herdr, { env }) => {
  const agent = await herdr.start();
  const before = herdr.ref(agent);
  herdr.move(agent, "other");
  const refs = [before, { ...before, instance: "" }, { ...herdr.ref(agent), instance: "" }];
  for (const ref of refs) assert.equal((await requirePane(ref, env)).workspace, "w2");
  await Promise.all(refs.map((ref, index) => send(herdr, ref, `text ${index}`)));
  assert.deepEqual(agent.fake.prompts.sort(), ["text 0", "text 1", "text 2"]);
  // A lower bound, which no load can break.
  for (const next of [2, 4]) assert.ok(herdr.writes[next]!.at - herdr.writes[next - 1]!.at >= 500);
  await multiplexerFor(before, env).setLabel(before.id, "Shop/API");
  assert.equal(herdr.agentIn(agent)!.name, "shop-api");
});

onHerdr("an id that herdr gives out again after a restart is another pane", async (herdr) => {
  const old = herdr.ref(herdr.bare({}));
  herdr.closeWorkspace("w1");
  await herdr.restart();
  assert.equal(herdr.bare({}).id, old.id);
  assert.equal(await send(herdr, old, "hi", { force: true }), "gone");
  assert.deepEqual(herdr.writes, []);
});

onHerdr("a shell's history is read, and only the visible screen of an agent", async (herdr, { env }) => {
  const [shell, agent] = await Promise.all([herdr.shell(), herdr.start()]);
  await herdr.terminals.write(shell.screen, "seq 1 120\r");
  assert.equal(await waitForOutput(herdr.ref(shell), /^120$/, { env }), "120");
  assert.match(await peek(herdr.ref(shell), { env, lines: 5000 }), /^1$/m);
  assert.doesNotMatch(await peek(herdr.ref(shell), { env, lines: 0 }), /^1$/m);
  assert.match(await peek(herdr.ref(agent), { env, lines: 200, join: true }), /fake agent/);
});

onHerdr("a command opens beside the caller or in a named tab, with its words intact", async (herdr, bus) => {
  const near = herdr.bare();
  const mux = multiplexerFor(herdr.ref(near), bus.env);
  const tabs = [];
  for (const [index, word] of ["it's $HOME; *", "a\tb\nc\\ !", "x".repeat(5000)].entries()) {
    const command = ["sh", "-c", 'printf %s "$WHO $1" > "$0"; exec sleep 60', `out${index}`, word];
    const window = index > 0 ? "tests" : undefined;
    const ref = await mux.open({ command, cwd: bus.home, env: { WHO: "a b" }, near: near.id, window });
    assert.equal(await until(() => Deno.readTextFileSync(`${bus.home}/out${index}`), "the command"), `a b ${word}`);
    assert.deepEqual(ref, herdr.ref(herdr.pane(ref.id)));
    tabs.push(herdr.pane(ref.id).tab);
  }
  assert.deepEqual(tabs, ["w1:t1", "w1:t2", "w1:t2"]);

  const request = { command: ["true"], cwd: bus.home, env: {}, near: near.id };
  await assert.rejects(mux.open({ ...request, window: "--session=x" }), { code: "usage" });
  herdr.fault = ([, verb]) => verb === "run" ? "pane_send_failed" : undefined;
  await assert.rejects(mux.open(request), /pane send failed/);
  assert.equal(herdr.state().panes.length, 4);
});

onHerdr("a full tab overflows into the next", async (herdr, bus) => {
  const near = herdr.bare();
  const mux = multiplexerFor(herdr.ref(near), bus.env);
  const request = { command: ["sleep", "60"], cwd: bus.home, env: {}, near: near.id, window: "shop" };
  for (let count = 0; count < 5; count++) await mux.open(request);
  assert.deepEqual(herdr.state().tabs.slice(1).map(({ label }) => label), ["shop", "shop-2"]);
});

onHerdr("any herdr pane can be focused, and a workspace closed by its id alone", async (herdr, { env }) => {
  const panes = [herdr.bare({}), herdr.bare()];
  const mux = multiplexerFor(herdr.ref(panes[0]!), env);
  for (const pane of panes) {
    await mux.focus(pane.id);
    assert.equal(herdr.state().panes.find(({ focused }) => focused)!.pane_id, pane.id);
  }
  for (const id of ["1", "w7"]) await assert.rejects(mux.closeWorkspace(id), { code: "gone" });
  await mux.closeWorkspace("w1");
  assert.deepEqual(herdr.state().workspaces, []);
});
