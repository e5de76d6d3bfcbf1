// RECORD_SCREENS=1 also writes the fixtures of these dialogs anew.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { assertReading } from "../fixtures/screens/expected.ts";
import { saveScreen } from "../fixtures/screens/store.ts";
import type { Sandbox } from "../support/e2e.ts";
import { type Agent, eachAgent, type Step } from "./rig.ts";
import { Member } from "./rig/member.ts";
import { until } from "./rig/until.ts";

// Its one tool asks a question of its own if told to, and answers with what it got.
const MCP_SERVER = `
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const reply = (id, text) => send({ id, result: { content: [{ type: "text", text }] } });
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params, result } = JSON.parse(line);
  if (id === undefined) return;
  if (!method) return reply(JSON.parse(id), "got " + result.action);
  if (method === "initialize") {
    const { protocolVersion } = params;
    return send({ id, result: { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "notes", version: "1" } } });
  }
  if (method === "tools/list") return send({ id, result: { tools: [{ name: "stamp", inputSchema: { type: "object" } }] } });
  if (method !== "tools/call") return send({ id, error: { code: -32601, message: "unknown method" } });
  if (!params.arguments.ask) return reply(id, "stamped");
  const requestedSchema = { type: "object", properties: { urgent: { type: "boolean" } } };
  send({ id: JSON.stringify(id), method: "elicitation/create", params: { message: "Is it urgent?", requestedSchema } });
});`;

/** Codex as a member of the bus, in a pane of the fixtures' size. */
class Codex extends Member {
  async begin(args?: string[]): Promise<void> {
    await this.bus.sh("git init -q");
    await this.muxbus("setup");
    await this.join(args);
    await this.agent.tmux.run("resize-window", "-t", this.agent.pane, "-x", "80", "-y", "24");
  }

  async play(prompt: string, ...steps: Step[]): Promise<void> {
    await this.agent.idle();
    this.agent.model.script(...steps);
    await this.agent.prompt(prompt);
  }

  /** Waits for a menu whose question matches, and checks it against a scene. */
  async asks(question: RegExp, scene?: string): Promise<void> {
    const reading = await this.agent.reads(({ menu }) => question.test(menu?.question ?? ""), `${question}`);
    if (!scene) return;
    assertReading("codex", scene, reading);
    if (Deno.env.get("RECORD_SCREENS") === "1") await saveScreen("codex", `${scene}.80x24`, await this.agent.capture());
  }

  async answer(...flags: string[]): Promise<void> {
    await this.bus.ok(["approve", "--id", this.id, ...flags], {
      env: await this.agent.tmux.envOf(this.agent.tmux.pane),
    });
  }

  async refuses(...command: string[]): Promise<void> {
    const env = await this.agent.tmux.envOf(this.agent.tmux.pane);
    const { code, stderr } = await this.bus.run([...command, "--id", this.id], { env });
    assert.match(stderr, /(pressed|typed) nothing/);
    assert.equal(code, 1);
  }

  async toolAnswered(pattern: RegExp): Promise<void> {
    await until(() => pattern.test(this.toolAnswers().at(-1) ?? ""), () => `${pattern} in ${this.toolAnswers()}`);
  }

  async made(file: string): Promise<boolean> {
    await this.agent.idle();
    return existsSync(join(this.bus.cwd, file));
  }
}

function test(name: string, body: (codex: Codex, agent: Agent, bus: Sandbox) => Promise<void>): void {
  eachAgent(name, (agent, bus) => body(new Codex("ada", agent, bus), agent, bus), { only: "codex" });
}

function configure(agent: Agent, toml: string): Promise<void> {
  return Deno.writeTextFile(join(agent.configDir, "config.toml"), toml, { append: true });
}

test("approve allows a command or an edit once, widens only by number, and denies", async (codex, agent) => {
  await codex.begin();
  const touch = (file: string) => ({ shell: `touch ${file}`, escalate: true });
  await codex.play("first", touch("a.txt"));
  await codex.asks(/\$ touch a\.txt$/);
  await agent.press("Down");
  await agent.reads(({ menu }) => menu?.options[1]?.selected, "the pointer on the standing yes");
  await codex.answer();
  assert.ok(await codex.made("a.txt"));

  await codex.play("again", touch("a.txt"));
  await codex.asks(/touch a\.txt/);
  await codex.answer("--option", "2");
  await codex.play("unasked", touch("a.txt b.txt"));
  assert.ok(await until(() => codex.made("b.txt"), "the command to run unasked"));

  await codex.play("denied", touch("c.txt"));
  await codex.asks(/touch c\.txt/);
  await codex.answer("--deny");
  assert.ok(!await codex.made("c.txt"));

  for (const [file, flags] of Object.entries({ ".git/no": ["--deny"], ".git/yes": [] })) {
    await codex.play(`write ${file}`, { write: { path: file, content: "text\n" } });
    await codex.asks(/following edits.*\.git/);
    await codex.answer(...flags);
    assert.equal(await codex.made(file), flags.length === 0);
  }
});

test("approve grants permissions for the turn alone", async (codex, agent) => {
  await configure(agent, "\n[features]\nrequest_permissions_tool = true\n");
  await codex.begin(["--no-daemon", "-m", "other"]);
  const call = { name: "request_permissions", input: { permissions: { network: { enabled: true } } } };
  await codex.play("ask", { call });
  await codex.asks(/grant these permissions.*network/, "permissions");
  await codex.answer();
  await codex.toolAnswered(/"enabled":true.*"scope":"turn"/);
  await codex.play("ask again", { call });
  await codex.asks(/grant these permissions/);
  await codex.answer("--deny");
  await codex.toolAnswered(/"network":null/);
});

test("approve answers for an MCP tool, and for its server's form", async (codex, agent, bus) => {
  const server = join(bus.home, "notes.cjs");
  await Deno.writeTextFile(server, MCP_SERVER);
  await configure(agent, `\n[mcp_servers.notes]\ncommand = "node"\nargs = [${JSON.stringify(server)}]\n`);
  await codex.begin();
  const stamp = (input: string) => ({ call: { name: "exec", input: `text(await tools.mcp__notes__stamp(${input}))` } });
  await codex.play("once", stamp("{}"));
  await codex.asks(/run tool "stamp"/, "mcp");
  await codex.answer();
  await codex.toolAnswered(/stamped/);

  await codex.play("denied", stamp("{}"));
  await codex.asks(/run tool "stamp"/);
  await codex.answer("--deny");
  await codex.toolAnswered(/cancelled/);

  await codex.play("with a form", stamp("{ ask: true }"));
  await codex.asks(/run tool "stamp"/);
  await codex.answer("--option", "2");
  await codex.asks(/Is it urgent/, "mcp-form");
  await codex.refuses("approve");
  await codex.answer("--deny");
  await codex.toolAnswered(/got cancel/);
});

test("approve answers questions in a row, and a plan", async (codex, agent) => {
  await codex.begin();
  await agent.press("BTab");
  await agent.shows("Plan mode");
  const options = ["Red", "Blue"].map((label) => ({ label, description: `Go with ${label}` }));
  const questions = ["walls", "doors"].map((id) => ({
    id,
    header: id,
    question: `Which colour for the ${id}?`,
    options,
  }));
  const ask = { call: { name: "request_user_input", input: { questions } } };
  const plan = { say: "<proposed_plan>\n1. Paint\n2. Wait\n</proposed_plan>" };

  await codex.play("ask in vain", ask);
  await codex.asks(/walls/, "plan-question");
  await codex.refuses("approve");
  await agent.press("Right", "Enter");
  await codex.asks(/unanswered questions/, "plan-unanswered");
  await codex.answer("--option", "2");
  await codex.asks(/walls/);
  await codex.answer("--deny");

  await codex.play("ask and plan", ask, plan);
  await codex.asks(/walls/);
  await codex.answer("--option", "2");
  await codex.asks(/doors/);
  await codex.answer("--option", "1");
  await codex.toolAnswered(/"walls":\{"answers":\["Blue"\]/);
  await codex.toolAnswered(/"doors":\{"answers":\["Red"\]/);
  await codex.asks(/Implement this plan/, "plan");
  await codex.answer("--deny");

  await codex.play("plan again", plan);
  await codex.asks(/Implement this plan/);
  agent.model.script({ shell: "touch built.txt", escalate: true });
  await codex.answer();
  await codex.asks(/touch built\.txt/);
  assert.ok(codex.timesHeard("plan again") > 0, "the context is kept");
});

test("a folded question outlives send, and approve answers or skips it", async (codex, agent) => {
  await codex.begin();
  for (const [question, flags] of Object.entries({ "Which colour?": ["--option", "2"], "Which shade?": ["--deny"] })) {
    await agent.idle();
    agent.model.script({ ask: { question, options: ["Red", "Blue"] } });
    const turn = agent.model.hold();
    await agent.prompt("ask me");
    await turn.reached();
    await codex.asks(new RegExp(question));
    await codex.refuses("send", "intruding words");
    await codex.refuses("approve");
    await codex.answer(...flags);
    await agent.reads(({ draft, busy }) => draft === "" && busy, "the box, with the turn going on");
    turn.release();
  }
  await codex.play("what was said");
  const { messages } = await agent.model.heard("what was said");
  const replies = messages.filter(({ role, text }) => role === "user" && text.includes("question_reply"));
  assert.equal(replies.length, 1);
  assert.match(replies[0]!.text, /Blue/);
});

test("trust, hooks and full access are granted only by number", async (codex, agent, bus) => {
  await bus.sh("git init -q");
  await agent.seed({ trusted: false });
  await codex.muxbus("setup");
  codex.id = await agent.start({ ready: "Trust this folder" });
  const config = () => Deno.readTextFile(join(agent.configDir, "config.toml"));
  await codex.asks(/Trust this folder/);
  await codex.refuses("approve");
  await codex.answer("--option", "1");
  await codex.asks(/Hooks need review/, "hooks");
  assert.match(await config(), /trust_level = "trusted"/);
  await codex.refuses("approve");
  await codex.answer("--deny");
  await codex.play("/permissions");
  assert.doesNotMatch(await config(), /trusted_hash/);
  await agent.choose(/^Full Access/);
  await codex.asks(/Enable full access/, "full-access");
  await codex.refuses("approve");
  await codex.answer("--deny");
  await agent.reads(({ menu }) => !menu?.question?.includes("Enable full access"), "the confirmation to go");
  assert.doesNotMatch(await agent.screen(), /updated to Full Access/i);
});
