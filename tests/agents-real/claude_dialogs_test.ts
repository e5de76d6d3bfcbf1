// RECORD_SCREENS=1 also writes the fixtures of these dialogs anew.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { assertReading } from "../fixtures/screens/expected.ts";
import { saveScreen } from "../fixtures/screens/store.ts";
import type { Sandbox } from "../support/e2e.ts";
import { countWrites } from "../support/typing_log.ts";
import { type Agent, eachAgent, type StartOptions, type Step } from "./rig.ts";
import { Member } from "./rig/member.ts";
import { until } from "./rig/until.ts";

const CLASSIC = { CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN: "1" };
const APPROVE = ["approve", "--id", "ada"];

const MCP_SERVER = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    "initialize": { ...params, capabilities: { tools: {} }, serverInfo: { name: "notes", version: "1" } },
    "tools/list": { tools: [{ name: "jot", description: "Jot", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: "jotted down" }] },
  }[method];
  const reply = result ? { result } : { error: { code: -32601, message: "unknown" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
});`;

/** Claude Code as the member `ada`. */
class Claude extends Member {
  async start(options: StartOptions = {}): Promise<void> {
    await this.agent.start({ as: this.id, ...options });
    if (!options.ready) await this.reaches("idle");
  }

  /** Starts a turn of `steps`, and waits for its dialog. */
  async asks(...steps: Step[]): Promise<void> {
    await this.agent.idle();
    this.agent.model.clearScript();
    this.agent.model.script(...steps);
    await this.agent.prompt("go on");
    await this.agent.menu();
  }

  /** Waits until the screen reads as `scene`. */
  async sees(scene: string): Promise<void> {
    await this.agent.reads((reading) => (assertReading("claude", scene, reading), true), `the scene ${scene}`);
    if (Deno.env.get("RECORD_SCREENS")) await saveScreen("claude", `${scene}.80x24`, await this.agent.capture());
  }

  async answer(...flags: string[]): Promise<void> {
    await this.bus.ok([...APPROVE, ...flags]);
  }

  async refusesBareApprove(): Promise<void> {
    const before = await this.agent.read();
    const { code, stderr } = await this.bus.run(APPROVE);
    assert.match(stderr, /pressed nothing/);
    assert.deepEqual([code, await this.agent.read()], [1, before]);
  }

  async toolSaid(pattern: RegExp): Promise<void> {
    const last = () => this.toolAnswers().at(-1) ?? "";
    await until(() => pattern.test(last()), () => `${pattern} from a tool, not ${last()}`);
  }
}

function test(name: string, body: (ada: Claude, agent: Agent, bus: Sandbox) => Promise<void>): void {
  eachAgent(name, async (agent, bus) => {
    await bus.sh("git init -q");
    await bus.ok(["setup"]);
    await body(new Claude("ada", agent, bus), agent, bus);
  }, { only: "claude" });
}

function ask(...questions: [question: string, multiSelect: boolean][]): Step {
  const options = ["Red", "Blue", "Green"].map((label) => ({ label, description: `Go with ${label}` }));
  const input = {
    questions: questions.map(([question, multiSelect], index) => (
      { question, header: `Part ${index + 1}`, multiSelect, options }
    )),
  };
  return { call: { name: "AskUserQuestion", input } };
}

test("a command is allowed once, denied, or allowed for good", async (ada, agent, bus) => {
  const made = (name: string) => existsSync(`${bus.cwd}/${name}`);
  await ada.start();
  await ada.asks({ shell: "touch once" }, { shell: "touch denied" });
  assert.match((await agent.menu()).question!, /touch once/);
  await agent.press("Down");
  await agent.reads(({ menu }) => menu?.options[1]?.selected, "the pointer on a wider yes");
  await ada.answer();
  await agent.reads(({ menu }) => menu?.question?.includes("touch denied"), "the second request");
  await ada.answer("--deny");
  await agent.idle();
  assert.deepEqual([made("once"), made("denied")], [true, false]);
  await ada.asks({ shell: "git init first" }, { shell: "git init unasked" });
  await ada.answer("--option", "2");
  await until(() => made("unasked"), "a command that needs no approval");
});

test(
  "a write, an edit, a read elsewhere, a fetch and a long command each take their answer",
  async (ada, agent, bus) => {
    const notes = () => Deno.readTextFileSync(`${bus.cwd}/notes.txt`);
    await ada.start();
    await ada.asks({ write: { path: "notes.txt", content: "one\n" } }, {
      edit: { path: "notes.txt", from: "one", to: "two" },
    });
    await ada.answer();
    await agent.shows("make this edit");
    await ada.sees("change");
    await ada.answer("--deny");
    await agent.idle();
    assert.equal(notes(), "one\n");

    await ada.asks({ call: { name: "Read", input: { file_path: `${bus.home}/.profile` } } });
    await ada.sees("read-elsewhere");
    await ada.answer();
    await ada.toolSaid(/PATH=/);

    await ada.asks({ call: { name: "WebFetch", input: { url: agent.model.url, prompt: "read it" } } });
    await ada.sees("fetch");
    await ada.answer("--deny");
    await agent.shows("Interrupted");

    await ada.asks({ shell: Array.from({ length: 40 }, (_, index) => `touch f${index}`).join("\n") });
    await ada.sees("long-command");
    await ada.answer();
    await until(() => existsSync(`${bus.cwd}/f39`), "the long command");
  },
);

for (const [scene, env] of Object.entries({ "plan": {}, "classic-plan": CLASSIC })) {
  test(`a bare approve of a ${scene} keeps asking for approval`, async (ada, agent) => {
    const leave = { call: { name: "ExitPlanMode", input: {} } };
    await ada.start({ args: ["--permission-mode", "plan"], env });
    await ada.asks(leave);
    await ada.sees("no-plan");
    await ada.answer("--deny");
    const [path] = /\/\S+\/plans\/\S+\.md/.exec(agent.model.requests.at(-1)!.text)!;
    await ada.asks({ write: { path, content: "1. Do it\n2. Test it\n" } }, leave);
    await ada.sees(scene);
    await ada.answer("--deny");
    await agent.idle();
    await agent.shows("plan mode on");
    await ada.asks(leave, { write: { path: "notes.txt", content: "one\n" } });
    await ada.answer();
    await agent.shows("Do you want to create notes.txt?");
    await ada.answer();
    await agent.shows("manual mode on");
  });
}

test("questions are answered by --option alone: one, several choices, and several in a row", async (ada, agent) => {
  await ada.start();
  await ada.asks(ask(["Which colours?", true]));
  await ada.sees("multi-select");
  await ada.refusesBareApprove();
  for (const option of ["3", "2", "1", "2", "5"]) await ada.answer("--option", option);
  await ada.toolSaid(/"(Green, Red|Red, Green)"/);

  await ada.asks(ask(["Which wall?", false], ["Which doors?", true]));
  await ada.answer("--option", "2");
  await ada.sees("second-question");
  for (const option of ["1", "5"]) await ada.answer("--option", option);
  await ada.sees("review");
  await ada.refusesBareApprove();
  await ada.answer("--option", "1");
  await ada.toolSaid(/wall\?"="Blue".*doors\?"="Red"/);

  await ada.asks({ ask: { question: "Do you want to proceed?", options: ["Yes", "No"] } });
  await ada.refusesBareApprove();
  await ada.answer("--deny");
  await agent.shows("Declined to answer");
});

test("a folder and an MCP server are trusted only by --option, and the server's tool asks", async (ada, agent, bus) => {
  const mcpServers = { notes: { command: "node", args: ["-e", MCP_SERVER] } };
  await Deno.writeTextFile(`${bus.cwd}/.mcp.json`, JSON.stringify({ mcpServers }));
  await agent.seed({ trusted: false });
  await ada.start({ ready: "Trust this folder" });
  // No hook runs before the folder is trusted, so the agent is known only by its pane.
  const inPane = { env: await agent.tmux.envOf(agent.tmux.pane) };
  const approve = (...flags: string[]) => bus.run(["approve", "--id", agent.pane, ...flags], inPane);
  assert.match((await approve()).stderr, /pressed nothing: each yes would widen/);
  assert.equal((await approve("--option", "2")).code, 0);
  await ada.sees("mcp-server");
  assert.match((await approve()).stderr, /pressed nothing: each yes would widen/);
  assert.equal((await approve("--option", "1")).code, 0);
  await ada.reaches("idle");
  await ada.asks({ call: { name: "mcp__notes__jot", input: { text: "hi" } } });
  await ada.sees("mcp-tool");
  await ada.answer();
  await ada.toolSaid(/jotted down/);
});

test("the usage-limit footer is no menu", async (ada, agent, bus) => {
  const headers = {
    "anthropic-ratelimit-unified-status": "rejected",
    "anthropic-ratelimit-unified-reset": String(Math.floor(Date.now() / 1000) + 3600),
    "anthropic-ratelimit-unified-representative-claim": "five_hour",
  };
  const error = { type: "error", error: { type: "rate_limit_error", message: "limit" } };
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => Response.json(error, { status: 429, headers }),
  );
  const url = `http://127.0.0.1:${server.addr.port}`;
  await ada.start({ env: { ANTHROPIC_API_KEY: "", CLAUDE_CODE_OAUTH_TOKEN: "dummy-token", ANTHROPIC_BASE_URL: url } });
  await agent.prompt("hello");
  await agent.shows(/Continuing automatically.*esc to cancel/);
  await ada.sees("usage-limit");
  const writes = await countWrites(bus);
  for (const flags of [[], ["--option", "1"], ["--deny"]]) {
    assert.match((await bus.run([...APPROVE, ...flags])).stderr, /pressed nothing: .*no menu/);
  }
  assert.equal(writes(), 0);
  await agent.prompt("/rate-limit-options");
  await ada.sees("usage-options");
  await ada.refusesBareApprove();
});

test("in vim's normal mode a text is submitted whole, and visual mode is refused", async (ada, agent, bus) => {
  const path = `${agent.configDir}/settings.json`;
  const statusLine = { type: "command", command: "printf 'my status\\n$ and more'" };
  const settings = { ...JSON.parse(await Deno.readTextFile(path)), editorMode: "vim", statusLine };
  await Deno.writeTextFile(path, JSON.stringify(settings));
  await ada.start({ env: { NO_COLOR: "1" } });
  await agent.shows(/my status[^]*-- INSERT --/);
  await ada.sees("status-line");
  await agent.press("Escape");
  await agent.shows(/^ {2}⏸/m);
  await ada.sendAndWait("dd is no command");
  await agent.model.heard("dd is no command");
  await agent.idle();
  await agent.press("v");
  await agent.shows("-- VISUAL --");
  assert.match((await bus.run(["send", "--id", "ada", "more"])).stderr, /typed nothing.*visual mode/);
});
