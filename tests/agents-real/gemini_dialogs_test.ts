// With RECORD_SCREENS=1 these tests also write the fixtures of their scenes anew.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { assertReading } from "../fixtures/screens/expected.ts";
import { saveScreen } from "../fixtures/screens/store.ts";
import { eachAgent, type Step } from "./rig.ts";
import { changeSettings } from "./rig/drivers/gemini.ts";
import { Member } from "./rig/member.ts";
import { editorPid } from "./views/gemini.ts";
import { until } from "./rig/until.ts";

const RECORD = Deno.env.get("RECORD_SCREENS") === "1";

const MCP_SERVER = `
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    "initialize": { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "bell", version: "1" } },
    "tools/list": { tools: [{ name: "ring", description: "Rings", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: "it rang" }] },
  }[method] ?? {};
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
});`;

interface Setting {
  settings?: Record<string, object>;
  env?: Record<string, string>;
}

class Gemini extends Member {
  #turns = 0;

  async start({ settings = {}, env }: Setting = {}, ready?: string): Promise<void> {
    await changeSettings(this.agent.configDir, settings);
    await this.agent.start({ as: this.id, env, ready });
    if (!ready) await this.reaches("idle");
  }

  /** Starts a turn with `steps`. */
  async begin(...steps: Step[]): Promise<void> {
    await this.agent.idle();
    this.agent.model.clearScript();
    this.agent.model.script(...steps);
    await this.muxbus("send", "--id", this.id, `turn ${++this.#turns}`);
  }

  /** Waits until the screen shows `text`, and is read as that scene. */
  async sees(scene: string, text: string | RegExp): Promise<void> {
    await this.agent.shows(text);
    await this.agent.reads((reading) => (assertReading("gemini", scene, reading), true), `the scene ${scene}`);
    if (RECORD) await saveScreen("gemini", `${scene}.80x24`, await this.agent.capture());
  }

  async answer(...flags: string[]): Promise<void> {
    await this.agent.menu();
    await this.muxbus("approve", "--id", this.id, "--settle", "0", ...flags);
  }

  async refusesBareApprove(): Promise<void> {
    const before = await this.agent.menu();
    const { code, stderr } = await this.bus.run(["approve", "--id", this.id]);
    assert.match(stderr, /pressed nothing/);
    assert.deepEqual([code, await this.agent.menu()], [1, before]);
  }

  /** Waits for the end of the turn, and returns what its last tool answered. */
  async result(): Promise<string> {
    await this.reaches("done");
    await this.agent.idle();
    return this.toolAnswers().at(-1) ?? "";
  }

  has(name: string): boolean {
    return existsSync(join(this.bus.cwd, name));
  }
}

function test(name: string, body: (gemini: Gemini) => Promise<void>): void {
  eachAgent(name, async (agent, bus) => {
    const gemini = new Gemini("ada", agent, bus);
    await bus.sh("git init -q");
    await gemini.muxbus("setup");
    await body(gemini);
  }, { only: "gemini" });
}

const call = (name: string, input: Record<string, unknown> = {}): Step => ({ call: { name, input } });
const choices = (...labels: string[]) => labels.map((label) => ({ label, description: `Go with ${label}` }));

test("approve allows a command once, denies it, or allows it for the session", async (gemini) => {
  await gemini.start();
  await gemini.begin({ shell: "touch once" }, { shell: "touch denied" });
  assert.match((await gemini.agent.menu()).question!, /touch once/);
  await gemini.agent.press("Down");
  await gemini.answer();
  await gemini.agent.reads(({ menu }) => menu?.question?.includes("touch denied"), "the second request");
  await gemini.answer("--deny");
  await gemini.begin({ shell: "touch first" }, { shell: "touch unasked" });
  await gemini.answer("--option", "2");
  await gemini.result();
  assert.deepEqual(["once", "denied", "first", "unasked"].map((name) => gemini.has(name)), [true, false, true, true]);
});

test("approve answers for a write, an edit, a fetch and an MCP tool", async (gemini) => {
  const { agent, bus } = gemini;
  await gemini.start({ settings: { mcpServers: { bell: { command: "node", args: ["-e", MCP_SERVER] } } } });
  await gemini.begin(
    { write: { path: "notes.txt", content: "one\n" } },
    { edit: { path: "notes.txt", from: "one", to: "two" } },
  );
  await gemini.answer();
  await gemini.sees("replace", "? Edit");
  assert.match((await agent.menu()).question!, /notes\.txt/);
  await gemini.answer("--deny");
  assert.equal(await Deno.readTextFile(join(bus.cwd, "notes.txt")), "one\n");

  await gemini.begin(call("web_fetch", { prompt: `Read ${agent.model.url}/page` }));
  await agent.shows("Do you want to proceed?");
  assert.ok((await agent.menu()).question!.includes(`${agent.model.url}/page`));
  await gemini.sees("fetch", "Do you want to proceed?");
  await gemini.answer("--deny");
  await agent.shows("Request cancelled.");

  await gemini.begin(call("mcp_bell_ring"));
  await gemini.sees("mcp", "MCP Server: bell");
  await gemini.answer();
  assert.match(await gemini.result(), /it rang/);
});

test("a bare approve of a plan keeps the approval of each edit", async (gemini) => {
  const { agent, bus } = gemini;
  await bus.sh("mkdir plans; printf '# Plan\\n\\n1. Allow once\\n2. Write it\\n' > plans/plan.md");
  await gemini.start({ settings: { general: { plan: { directory: "plans" } } } });
  const propose = call("exit_plan_mode", { plan_filename: "plan.md" });
  await agent.press("BTab");
  await agent.shows("auto-accept edits");
  await agent.press("BTab");
  await agent.shows(/^ plan /m);
  await gemini.begin(propose);
  await gemini.sees("plan", "Yes, manually");
  await gemini.answer("--deny");
  await agent.shows(/^ plan /m);

  await gemini.begin(propose, { write: { path: "made.txt", content: "made\n" } });
  await agent.shows("Yes, manually");
  await gemini.answer();
  await agent.shows("Apply this change?");
  assert.ok(!gemini.has("made.txt"));
});

test("approve answers the model's questions only by number", async (gemini) => {
  const { agent } = gemini;
  await gemini.start();
  await gemini.begin({ ask: { question: "May I?", options: ["Allow once", "Two", "Three", "Four"] } });
  await gemini.sees("question-cut", "May I?");
  await gemini.refusesBareApprove();
  await gemini.answer("--option", "7");
  await gemini.answer("--option", "4");
  assert.match(await gemini.result(), /Four/);

  await gemini.begin(call("ask_user", {
    questions: [
      {
        question: "Which colours?",
        header: "Colours",
        type: "choice",
        multiSelect: true,
        options: choices("Red", "Blue", "Green"),
      },
      { question: "Sure?", header: "Sure", type: "yesno" },
    ],
  }));
  await gemini.sees("question-multi", "Which colours?");
  for (const option of ["1", "3"]) await gemini.answer("--option", option);
  assert.deepEqual((await agent.menu()).options.slice(0, 3).map(({ checked }) => checked), [true, false, true]);
  await gemini.answer("--option", "7");
  await gemini.sees("question-second", "Sure?");
  await gemini.answer("--option", "2");
  await gemini.sees("question-review", "Review your answers");
  await gemini.refusesBareApprove();
  await gemini.answer("--option", "1");
  assert.match(await gemini.result(), /Red, Green.*No/s);

  await gemini.begin(call("ask_user", { questions: [{ question: "Name?", header: "Name", type: "text" }] }));
  await gemini.sees("question-text", "Enter your response");
  await gemini.answer("--deny");
  await agent.idle();
});

test("trust in a folder, in its agents and in other paths takes --option", async (gemini) => {
  const { agent, bus } = gemini;
  const trusted = join(agent.configDir, "trustedFolders.json");
  await Deno.writeTextFile(trusted, "{}");
  await bus.sh("mkdir -p .gemini/agents; echo secret words > ../outside.txt");
  await Deno.writeTextFile(
    join(bus.cwd, ".gemini/agents/scout.md"),
    "---\nname: scout\ndescription: Looks\n---\nLook.\n",
  );
  await gemini.start({}, "Do you trust");
  const approve = async (...flags: string[]) =>
    bus.run(["approve", "--id", agent.pane, ...flags], { env: await agent.tmux.envOf(agent.tmux.pane) });
  assert.match((await approve()).stderr, /would widen/);
  assert.equal((await approve("--option", "1")).code, 0);
  await agent.shows("Acknowledge and Enable", 90_000);
  assert.match(await Deno.readTextFile(trusted), /TRUST_FOLDER/);
  await gemini.sees("new-agents", "Acknowledge and Enable");
  assert.match((await approve()).stderr, /would widen/);
  assert.equal((await approve("--deny")).code, 0);

  for (const [flags, heard] of [[["--deny"], 0], [["--option", "1"], 1]] as const) {
    await agent.idle();
    await gemini.muxbus("send", "--id", gemini.id, `see @${join(bus.cwd, "../outside.txt")} now`);
    await gemini.sees("outside-read", "allow this read?");
    await gemini.refusesBareApprove();
    const asked = agent.model.requests.length;
    await gemini.answer(...flags);
    await until(() => agent.model.requests.length > asked, "the prompt");
    assert.equal(gemini.timesHeard("secret words"), heard);
  }
});

test("the usage limit and a detected loop take no bare approve, and --deny stops the turn", async (gemini) => {
  await gemini.start();
  await gemini.begin({ fail: "Please retry in 9000s" });
  await gemini.sees("usage-limit", "Usage limit reached");
  await gemini.refusesBareApprove();
  await gemini.answer("--deny");

  await gemini.begin({ say: "line\n\n".repeat(40) });
  await gemini.sees("loop", "potential loop");
  await gemini.refusesBareApprove();
  await gemini.answer("--deny");
  await gemini.agent.shows("has been halted");
});

test("the screen is busy until a queued prompt has been answered", async (gemini) => {
  const { agent } = gemini;
  await gemini.start();
  const first = agent.model.hold({ say: "First is done." });
  const second = agent.model.hold({ say: "Second is done." });
  await agent.prompt("first");
  await first.reached();
  await agent.prompt("second");
  // Shell mode holds the queue back, so that it stays on the screen after the turn.
  await agent.press("!");
  first.release();
  await agent.shows("First is done.");
  await until(async () => !/[\u2801-\u28ff]/.test(await agent.screen()), "the spinner to go");
  await gemini.sees("queued-after-turn", "Queued");
  await agent.press("Escape");
  await second.reached();
  second.release();
  await agent.shows("Second is done.");
  await agent.idle();
});

const LOOKS: Record<string, Setting> = {
  "no-colour": { env: { NO_COLOR: "1" } },
  "256-colours": { env: { FORCE_COLOR: "2" } },
  "light": { settings: { ui: { theme: "Solarized Light", hideFooter: true, showSpinner: false } } },
  "alternate": { settings: { ui: { useAlternateBuffer: true, collapseDrawerDuringApproval: false } } },
};

for (const [look, setting] of Object.entries(LOOKS)) {
  test(`a pane that the person has left takes send and approve with the look ${look}`, async (gemini) => {
    const { agent } = gemini;
    await gemini.start(setting);
    await agent.tmux.run("send-keys", "-t", agent.pane, "-l", "\x1b[O");
    const first = agent.model.hold({ say: "One.\n\nTwo.\n\nThree.", shell: "touch made" });
    await gemini.muxbus("send", "--id", gemini.id, "two\n\nparagraphs");
    assert.match((await first.reached()).text, /two\n\nparagraphs/);
    await gemini.sees(`${look}-working`, "esc to cancel");
    first.release();
    await gemini.sees(`${look}-request`, "Allow once");
    await gemini.answer();
    await gemini.result();
    assert.ok(gemini.has("made"));
    await gemini.sees(`${look}-answer`, "Nothing more to do.");
  });
}

test("a focused shell that is scrolled out of sight still keeps text out", async (gemini) => {
  const { agent, bus } = gemini;
  await gemini.start({ settings: { ui: { useAlternateBuffer: true } } });
  await gemini.begin({
    say: Array.from({ length: 30 }, (_, line) => `Step ${line * 7919}.`).join("\n\n"),
    shell: "cat",
  });
  await agent.shows("(Tab to focus)");
  await agent.press("PPage");
  await until(async () => !(await agent.screen()).includes("Shell cat"), "the command to leave the screen");
  await agent.press("Tab");
  await until(async () => !/awaiting input|esc to cancel/.test(await agent.screen()), "the shell to take the keyboard");
  await gemini.sees("alternate-scrolled", "Step");
  assert.match((await bus.run(["send", "--id", gemini.id, "intruding words"])).stderr, /typed nothing/);
});

test("a line editor keeps text out, though the box is still drawn", async (gemini) => {
  const { agent, bus } = gemini;
  await gemini.start({ env: { EDITOR: "ed" } });
  await agent.press("C-g");
  await until(() => editorPid(agent), "the editor");
  assert.match((await bus.run(["send", "--id", gemini.id, "intruding words"])).stderr, /typed nothing.* to ed/);
});
