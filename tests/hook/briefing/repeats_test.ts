import assert from "node:assert/strict";
import { BUDGET } from "../../../src/hook/briefing/briefing.ts";
import { mention, newsTest } from "./rig.ts";

const CLAUDE = {
  ask: ["UserPromptSubmit", { prompt: "go", submitted_prompt: "go" }],
  unmarked: ["UserPromptSubmit", { prompt: "also" }],
  notice: ["UserPromptSubmit", { prompt: "<task-notification>" }],
  pre: ["PreToolUse", {}],
  dialog: ["PermissionRequest", {}],
  post: ["PostToolUse", {}],
  stop: ["Stop", {}],
  fail: ["StopFailure", {}],
  clear: ["SessionStart", { source: "clear" }],
} as const;

const GEMINI = {
  ask: ["BeforeAgent", { prompt: "go" }],
  echo: ["BeforeAgent", {}],
  pre: ["BeforeTool", {}],
  dialog: ["Notification", { notification_type: "ToolPermission" }],
  post: ["AfterTool", {}],
  cancel: ["AfterTool", { tool_response: { returnDisplay: "Command cancelled by user." } }],
  stop: ["AfterAgent", { prompt_response: "Done." }],
  fail: ["AfterAgent", { prompt_response: "[no response text]" }],
} as const;

// A script is events as NAME or NAME:TURN, and mentions as +WORD. Esc has no event. An `echo` is a prompt of the last
// reply's text. Each case gives the words of every reply, with a repeated one in capitals.
const CASES: [kind: string, what: string, script: string, told: string][] = [
  ["claude", "Esc before an answer", "+a ask:1 +b ask:2 ask:3 stop:3 ask:4", "a Ab AB"],
  ["claude", "Esc while the hook of a notice runs", "+a notice:1 notice:2 stop:2 ask:3", "a A"],
  ["claude", "two notices in one turn", "+a notice:1 notice:1 stop:1 ask:2", "a"],
  ["claude", "Esc after a tool call", "+a ask:1 pre:1 +b post:1 ask:2", "a b"],
  ["claude", "Esc in a continued turn", "ask:1 +a stop:1 ask:2", "a"],
  ["claude", "an API error", "+a ask:1 fail:1 ask:2", "a"],
  ["claude", "a queued prompt", "+a ask:1 +b ask:1 +c pre:1 post:1 stop:1 ask:2", "a bc"],
  ["claude", "a queued prompt that is pulled back", "ask:1 +a ask:1 stop:1 ask:2", "a"],
  ["claude", "a new conversation", "+a ask:1 clear ask:2", "a"],
  ["qwen", "Esc before an answer", "+a ask ask stop ask", "a A"],
  ["qwen", "a prompt that was put back and edited", "+a ask unmarked stop ask", "a A"],
  ["qwen", "a prompt that joins the turn", "+a ask pre post unmarked stop ask", "a"],
  ["qwen", "a refused dialog", "+a ask dialog ask", "a"],
  ["gemini", "a refused dialog", "+a ask pre +b post pre dialog ask", "a b"],
  ["gemini", "Esc after a denied tool", "+a ask pre ask", "a A"],
  ["gemini", "a cancelled command", "+a ask pre cancel ask", "a"],
  ["gemini", "Esc after a tool call", "+a ask pre +b post ask stop ask", "a b AB"],
  ["gemini", "Esc in a continued turn", "+a ask +b stop echo ask stop ask", "a b AB"],
  ["gemini", "a continued turn that ends", "+a ask +b stop echo stop ask", "a b"],
  ["gemini", "an API error at once", "+a ask fail ask fail ask stop ask", "a A A"],
  ["gemini", "an API error after a tool call", "+a ask pre +b post fail ask", "a b"],
  ["gemini", "an API error in a continued turn", "+a ask +b stop echo fail ask", "a b B"],
  ["codex", "Esc before an answer", "+a ask ask", "a"],
];

for (const [kind, what, script, expected] of CASES) {
  newsTest(`${kind} is told again just what it takes back: ${what}`, async (ada, store) => {
    const events: Record<string, readonly [string, object]> = kind === "gemini" ? GEMINI : CLAUDE;
    const [told, seen]: [string[], Set<string>] = [[], new Set()];
    let last = "";
    for (const step of script.split(" ")) {
      if (step.startsWith("+")) {
        await mention(store, `word ${step.slice(1)}`);
        continue;
      }
      const [name, turn] = step.split(":");
      const [event, fields] = events[name!]!;
      last = (await ada.fire(event, { prompt: last, prompt_id: turn, ...fields }))?.text ?? "";
      const words = [...last.matchAll(/"word (\w)"/g)].map(([, word]) => word!);
      assert.equal(last.startsWith("muxbus repeats"), words.some((word) => seen.has(word)));
      if (words.length > 0) told.push(words.map((word) => seen.has(word) ? word.toUpperCase() : word).join(""));
      for (const word of words) seen.add(word);
    }
    assert.equal(told.join(" "), expected);
  }, kind);
}

newsTest("a long turn's repeat has its newest news, and says once that the rest is left out", async (ada, store) => {
  await ada.fire("BeforeAgent", { prompt: "go" });
  for (let n = 1; n <= 100; n++) {
    await mention(store, `item ${n} ${"日".repeat(800)}`);
    await ada.fire("AfterTool");
  }
  const { text } = (await ada.fire("BeforeAgent", { prompt: "go" }))!;
  assert.deepEqual([...text.matchAll(/"item (\d+)/g)].map(([, n]) => Number(n)), [97, 98, 99, 100]);
  assert.equal(text.split("is left out").length, 2);
  assert.ok(text.length < 2 * BUDGET + 200);
}, "gemini");
