import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { assertReading } from "../fixtures/screens/expected.ts";
import type { Sandbox } from "../support/e2e.ts";
import { type Agent, eachAgent } from "./rig.ts";
import { need, playChapters } from "./rig/play.ts";
import { until } from "./rig/until.ts";

const lines = (count: number, word: string) =>
  Array.from({ length: count }, (_, line) => `${word} ${line}: "quotes", $HOME, \`ticks\` and 日本語;`).join("\n");

const TEXTS: Record<string, string> = {
  "one line": "run the tests again; it's C-c that fails;",
  "two lines": "the first of two\nthe second of two",
  "a wrapped line": `${"a line that wraps ".repeat(7)}to its end`,
  "many lines": lines(30, "step"),
  "100 KB": lines(2000, "row"),
  "a mention": "@builder please look at this",
  "a numbered list": "1. Yes\n2. No",
};

async function send(agent: Agent, bus: Sandbox, text: string) {
  return await bus.run(["send", "--id", agent.pane, "-"], {
    stdin: text,
    env: await agent.tmux.envOf(agent.tmux.pane),
  });
}

/** How often the model's latest request holds `text` as the user's words, at the end of a line. */
function timesHeard(agent: Agent, text: string): number {
  const words = agent.model.requests.at(-1)?.messages.filter(({ role }) => role === "user") ?? [];
  // Copilot CLI hands over a very long paste as a file.
  const whole = (said: string) =>
    said.replace(/<pasted_content file="([^"]+)".*/, (_, path) => Deno.readTextFileSync(path));
  return words.map((message) => `${whole(message.text)}\n`).join("").replace(/ +$/gm, "").split(`${text}\n`).length - 1;
}

async function assertAllArrive(agent: Agent, bus: Sandbox, texts: Record<string, string>): Promise<void> {
  await Deno.writeTextFile(join(bus.cwd, "reviewers.txt"), "");
  for (const [name, text] of Object.entries(texts)) {
    const index = agent.model.requests.length;
    agent.model.script({ say: `Answer ${index} is here.` });
    const { code, stderr } = await send(agent, bus, text);
    assert.equal(code, 0, `${name}: ${stderr}\n${await agent.screen()}`);
    await agent.shows(`Answer ${index} is here.`);
    await agent.idle();
    assert.equal(agent.model.requests.length, index + 1, name);
    assert.equal(timesHeard(agent, text), 1, `${name}: …${agent.model.requests.at(-1)?.text.slice(-500)}`);
  }
}

const CHAPTERS: Record<string, (stage: { agent: Agent; bus: Sandbox }) => Promise<void>> = {
  "a text's last word is not completed, nor its Enter taken": ({ agent, bus }) =>
    assertAllArrive(agent, bus, {
      "a mention": "hand this over to @builder",
      "a mention alone": "@tester",
      // Gemini itself turns such a word into the file's name once the prompt is submitted.
      ...(agent.name === "gemini" ? {} : { "the start of a file's name": "hand this over to @review" }),
      "the start of a skill's name": "it costs $skill",
      "the start of a command": "look in /mod",
      "the start of an emoji": "thanks :thumbs",
      "a backslash": "look in C:\\work\\",
    }),

  async "a text sent during a turn is heard once"({ agent, bus }) {
    const work = agent.model.hold();
    await agent.prompt("work slowly");
    await work.reached();
    const { code, stderr } = await send(agent, bus, "and then the docs");
    assert.equal(code, 0, stderr);
    work.release();
    await agent.model.heard("and then the docs");
    await agent.idle();
    assert.equal(timesHeard(agent, "and then the docs"), 1);
  },

  async "an option's keys choose it, wherever the pointer is"({ agent, bus }) {
    need(agent, "approval dialogs");
    for (const [file, label] of [["refused.txt", /^(No|Reject)/], ["allowed.txt", /^(Yes|Allow once)/]] as const) {
      agent.model.script({ shell: `touch ${file}`, escalate: true });
      await agent.prompt(`make ${file}`);
      await agent.settledMenu();
      await agent.press(agent.name === "opencode" ? "Right" : "Down");
      await agent.reads(({ menu }) => menu?.options[1]?.selected, "the pointer to move");
      await agent.choose(label);
      await agent.idle();
    }
    await until(() => existsSync(join(bus.cwd, "allowed.txt")), "the allowed command to run");
    assert.ok(!existsSync(join(bus.cwd, "refused.txt")));
  },

  async "an option's keys answer a question"({ agent }) {
    need(agent, "questions");
    // Its answer comes as a prompt, which codex_dialogs_test.ts shows.
    if (agent.name === "codex") return;
    const before = agent.model.requests.length;
    agent.model.script({ ask: { question: "Which colour?", options: ["Red", "Blue"] } });
    await agent.prompt("ask me");
    await agent.choose(/Blue/);
    const answer = await until(
      () => agent.model.requests[before + 1]?.messages.findLast(({ role }) => role === "tool"),
      "an answer",
    );
    assert.match(answer.text, /Blue/);
  },

  async "scripted writes and edits change the file"({ agent, bus }) {
    const file = join(bus.cwd, "notes.txt");
    agent.model.script({ write: { path: "notes.txt", content: "one\n" } }, {
      edit: { path: file, from: "one", to: "two" },
    });
    await agent.prompt("take notes");
    const asks = agent.has("approval dialogs") && agent.name !== "codex";
    for (const content of ["one\n", "two\n"]) {
      if (!asks && content === "one\n") continue;
      if (asks) await agent.choose(/^(Yes|Allow once)/);
      await until(() => Deno.readTextFileSync(file) === content, `the file to hold ${content}`);
    }
  },

  async "nothing is typed into a draft or a menu"({ agent, bus }) {
    await agent.paste("half a thought");
    await agent.shows("half a thought");
    assert.match((await send(agent, bus, "intruding words")).stderr, /typed nothing.*draft \("half a thought"\)/);

    const asks = agent.has("approval dialogs");
    agent.model.script(asks ? { shell: "touch made.txt", escalate: true } : { say: "The thought has arrived." });
    await agent.press("Enter");
    // Just after Enter a program looks idle, and its turn would take the next chapter's script.
    if (!asks) await agent.shows("The thought has arrived.");
    need(agent, "approval dialogs");
    const menu = await agent.menu();
    assert.match((await send(agent, bus, "1 intruding words")).stderr, /typed nothing.*menu/);
    assert.deepEqual(await agent.menu(), menu);
    await agent.press("Escape");
    await agent.idle();
    assert.ok(!existsSync(join(bus.cwd, "made.txt")));
    assert.ok(!agent.model.requests.some(({ text }) => text.includes("intruding")));
  },

  async "a draft of any length is read"({ agent }) {
    const words = "the quick brown fox ".repeat(5).replaceAll(" ", "-");
    for (let length = 1; length <= words.length; length++) {
      await agent.tmux.run("send-keys", "-t", agent.pane, "-l", "--", words[length - 1]!);
      await agent.reads(({ draft }) => draft?.replace(/\s/g, "") === words.slice(0, length), `${length} characters`);
    }
    await agent.tmux.run("send-keys", "-t", agent.pane, "-N", String(words.length), "BSpace");
    await agent.idle();
  },

  // Last, since every later request would carry its 100 KB.
  "a text reaches the model whole and once": ({ agent, bus }) => assertAllArrive(agent, bus, TEXTS),
};

eachAgent("with no hooks, texts and the keys of options arrive, and never in the wrong place", async (agent, bus) => {
  await agent.start();
  await playChapters(CHAPTERS, { agent, bus });
});

eachAgent("the second question after Allow always is a menu too", async (agent, bus) => {
  await agent.start();
  agent.model.script({ shell: "touch made.txt" });
  await agent.prompt("make it");
  await agent.choose(/always/);
  await agent.reads(({ menu }) => menu?.options[0]?.label === "Confirm", "the second question");
  await agent.choose(/Confirm/);
  await until(() => existsSync(join(bus.cwd, "made.txt")), "the command to run");
}, { only: "opencode" });

eachAgent("an option's keys answer the trust dialog", async (agent, bus) => {
  await bus.sh("git init -q");
  await agent.seed({ trusted: false });
  await agent.start({ ready: /trust/i });
  await agent.reads((reading) => (assertReading(agent.name, "trust", reading), true), "the trust dialog");
  assert.match((await send(agent, bus, "hello")).stderr, /typed nothing.*menu/);
  await agent.choose(/^(Yes|Trust)/);
  await agent.idle();
}, { needs: "a trust dialog" });
