// RECORD_SCREENS=1 also writes the dialogs' fixtures anew.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { assertReading } from "../fixtures/screens/expected.ts";
import { saveScreen } from "../fixtures/screens/store.ts";
import { type Agent, eachAgent, type Step } from "./rig.ts";
import { Member } from "./rig/member.ts";
import { DELEGATE } from "./views/opencode.ts";

const RECORD = Deno.env.get("RECORD_SCREENS") === "1";

const choices = (...labels: string[]) => labels.map((label) => ({ label, description: `Go with ${label}` }));
const COLOUR = { question: "Which colour?", header: "Colour", options: choices("Red", "Blue") };
const TOPPINGS = { question: "Which toppings?", header: "Toppings", multiple: true, options: choices("Ham", "Egg") };
const asking = (...questions: object[]): Step => ({ call: { name: "question", input: { questions } } });

/** An opencode on the bus, whose dialogs are answered with `muxbus approve`. */
class Asker extends Member {
  /** Before the names of its scenes. */
  prefix = "";

  /** Starts a turn, and waits for its dialog. */
  async ask(...steps: Step[]): Promise<void> {
    await this.agent.idle();
    this.agent.model.clearScript();
    this.agent.model.script(...steps);
    await this.muxbus("send", "--id", this.id, "go on");
    await this.agent.menu();
  }

  /** Waits until the screen reads as `scene`, and returns the question. */
  async sees(scene: string): Promise<string> {
    const name = this.prefix + scene;
    const { menu } = await this.agent.reads((reading) => (assertReading("opencode", name, reading), true), name);
    if (RECORD && /-dialog$/.test(name)) await saveScreen("opencode", `${name}.80x24`, await this.agent.capture());
    return menu?.question ?? "";
  }

  async answer(...flags: string[]): Promise<void> {
    await this.muxbus("approve", "--id", this.id, "--settle", "0", ...flags);
  }

  /** Checks that an answer is refused, and leaves the dialog as it was. */
  async refuses(...flags: string[]): Promise<void> {
    const before = await this.agent.read();
    const { code, stderr } = await this.bus.run(["approve", "--id", this.id, ...flags]);
    assert.match(stderr, /pressed nothing/);
    assert.deepEqual([code, await this.agent.read()], [1, before]);
  }

  /** Waits for the turn to end, and tells whether it made the file. */
  async made(name: string): Promise<boolean> {
    await this.agent.idle();
    return existsSync(join(this.bus.cwd, name));
  }

  async lastAnswer(): Promise<string> {
    await this.agent.idle();
    return this.toolAnswers().at(-1) ?? "";
  }
}

function dialogTest(name: string, body: (ada: Asker, agent: Agent) => Promise<void>, { mini = false } = {}): void {
  eachAgent(mini ? `--mini: ${name}` : name, async (agent, bus) => {
    const ada = new Asker("ada", agent, bus);
    ada.prefix = mini ? "mini-" : "";
    await bus.sh("git init -q");
    await ada.muxbus("setup");
    await agent.start({ as: "ada", ...(mini && { args: ["--mini"], ready: "Ask anything" }) });
    await ada.reaches("idle");
    await body(ada, agent);
  }, { only: "opencode" });
}

for (const mini of [false, true]) {
  dialogTest("approve rejects, allows once or allows always, as it was asked", async (ada, agent) => {
    await ada.ask({ shell: "touch rejected" });
    assert.match(await ada.sees("shell-dialog"), /\$ touch rejected$/);
    await ada.answer("--option", "3");
    assert.equal(await ada.made("rejected"), false);

    await ada.ask({ shell: "touch once" });
    await agent.press("Left");
    await agent.reads(({ menu }) => menu?.options[2]?.selected, "the pointer on Reject");
    await ada.answer();
    assert.equal(await ada.made("once"), true);

    await ada.ask({ shell: "touch denied" });
    await ada.answer("--deny");
    assert.equal(await ada.made("denied"), false);

    await ada.ask({ shell: "touch always" }, { shell: "touch unasked" });
    await ada.answer("--option", "2");
    await ada.sees("always-dialog");
    await ada.refuses();
    await ada.answer("--option", "1");
    assert.deepEqual([await ada.made("always"), await ada.made("unasked")], [true, true]);
  }, { mini });

  dialogTest("a subagent's request is allowed, and denied past the field for a reason", async (ada, agent) => {
    await ada.ask(DELEGATE, { shell: "touch allowed" });
    await ada.answer();
    assert.equal(await ada.made("allowed"), true);

    await ada.ask(DELEGATE, { shell: "touch denied" });
    await ada.answer("--deny");
    assert.equal(await ada.made("denied"), false);

    await ada.ask(DELEGATE, { shell: "touch explained" });
    await agent.settledMenu();
    await agent.press("Escape");
    await ada.sees("reason-dialog");
    await ada.refuses();
    await agent.paste("half a reason");
    await agent.shows("half a reason");
    await ada.refuses("--deny");
  }, { mini });

  dialogTest("questions are answered, ticked, reviewed and dismissed by number", async (ada, agent) => {
    await ada.ask(asking(COLOUR));
    await ada.refuses();
    await ada.answer("--option", "2");
    assert.match(await ada.lastAnswer(), /"Which colour\?"="Blue"/);

    await ada.ask(asking(COLOUR, TOPPINGS));
    assert.equal(await ada.sees("questions-dialog"), "Which colour?");
    await ada.answer("--option", "1");
    await ada.sees("multi-select-dialog");
    for (const option of ["2", "1", "2", "4"]) await ada.answer("--option", option);
    assert.equal(await ada.sees("review-dialog"), "Review: Colour: Red Toppings: Ham");
    await ada.refuses();
    await ada.answer("--option", "1");
    assert.match(await ada.lastAnswer(), /"Which colour\?"="Red", "Which toppings\?"="Ham"/);

    await ada.ask(asking(COLOUR));
    await ada.answer("--option", "3");
    await ada.sees("own-answer-dialog");
    await ada.refuses("--option", "1");
    await agent.press("Escape");
    await agent.menu();
    await ada.answer("--deny");
    await agent.idle();
    await ada.turn("what was the answer");
    assert.match(await ada.lastAnswer(), /dismissed/);
  }, { mini });
}

dialogTest("edits, fetches and other directories are asked for by name", async (ada, agent) => {
  await ada.ask({ write: { path: "notes.txt", content: "one\n" } }, {
    edit: { path: "notes.txt", from: "one", to: "two" },
  });
  assert.match(await ada.sees("write-dialog"), /Edit notes\.txt/);
  await ada.answer();
  await agent.reads(({ menu }) => menu?.question?.includes("two"), "the edit");
  await agent.press("C-f");
  await agent.shows("minimize");
  await ada.sees("fullscreen-dialog");
  await ada.answer("--deny");
  await agent.idle();
  assert.equal(await Deno.readTextFile(join(ada.bus.cwd, "notes.txt")), "one\n");

  await ada.ask({ call: { name: "webfetch", input: { url: `${agent.model.url}/page`, format: "text" } } });
  assert.match(await ada.sees("fetch-dialog"), /WebFetch http:.*\/page/);
  await ada.answer();
  assert.match(await ada.lastAnswer(), /404/);

  const outside = join(ada.bus.home, "outside.txt");
  await Deno.writeTextFile(outside, "words from outside\n");
  await ada.ask({ call: { name: "read", input: { filePath: outside } } });
  assert.match(await ada.sees("directory-dialog"), /Access external directory/);
  await ada.answer();
  assert.match(await ada.lastAnswer(), /words from outside/);
});

dialogTest("a request under the command palette is left alone", async (ada, agent) => {
  await agent.tmux.run("resize-window", "-t", agent.pane, "-x", "150", "-y", "60");
  await ada.ask({ shell: "touch covered" });
  await agent.press("C-p");
  await agent.shows(/Commands +esc[^]*Allow once/);
  for (const flags of [[], ["--deny"], ["--option", "3"]]) await ada.refuses(...flags);
  await agent.press("Escape");
  await agent.menu();
  await ada.answer();
  assert.equal(await ada.made("covered"), true);
});

// The first is transparent, the second has grey text, and the third takes the terminal's colours.
for (const theme of ["lucent-orng", "solarized", "system"]) {
  eachAgent(`the box, its covers and its dialogs are read in the theme ${theme}`, async (agent, bus) => {
    const ada = new Asker("ada", agent, bus);
    await ada.muxbus("setup");
    await Deno.writeTextFile(join(agent.configDir, "tui.json"), JSON.stringify({ theme, leader_timeout: 600_000 }));
    await agent.start({ as: "ada", columns: 140, rows: 40, env: { COLORTERM: "truecolor" } });
    await ada.reaches("idle");
    await ada.ask(asking(COLOUR), { shell: "touch rejected" });
    await ada.answer("--option", "2");
    await ada.sees("shell-dialog");
    assert.match(ada.toolAnswers().at(-1)!, /="Blue"/);
    await ada.answer("--option", "3");
    assert.equal(await ada.made("rejected"), false);
    // Help has no field that would take the cursor away.
    await agent.prompt("/help");
    await agent.reads(({ view }) => view === 'the dialog "Help"', "the help");
    await agent.press("Escape");
    await agent.idle();
    await agent.press("C-x");
    await agent.reads(({ view }) => view === "a pending leader key", "the leader key");
  }, { only: "opencode" });
}
