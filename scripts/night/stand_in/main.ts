// A stand-in for Claude Code. It has no model: it takes a task whenever it has rested or gets a prompt.
import { setTimeout as sleep } from "node:timers/promises";
import { runHook } from "./hooks.ts";
import { Self } from "./self.ts";
import { type Task, TASKS } from "./tasks.ts";
import { Terminal } from "./terminal.ts";
import { Tools } from "./tools.ts";

// The herd as a whole begins a turn about this often, whatever its size.
const TURN_EVERY_MS = 500;
const DRAFT_MS = 4000;
const FAILURES = {
  limit: { error: "rate_limit", words: "You've hit your limit" },
  error: { error: "server_error", words: "API Error: 500" },
};

const self = new Self();
const { agent, session, plan, dice } = self;
const hasShell = Deno.env.has("NIGHT_SHELL");
self.record({
  type: "start",
  agent,
  session,
  pid: Deno.pid,
  pane: Deno.env.get("TMUX_PANE")!,
  hasShell,
  at: Date.now(),
});
const terminal = new Terminal(self);
const tools = new Tools(self, terminal);

function exists(path: string): Promise<boolean> {
  return Deno.stat(path).then(() => true, () => false);
}

function someTime(): number {
  return dice.between(0, plan.agents * TURN_EVERY_MS);
}

async function takeTurn(prompt: string, task?: Task): Promise<void> {
  terminal.setBusy(true);
  await runHook(self, "UserPromptSubmit", { prompt });
  if (task) await sleep(someTime() / 2);
  await task?.work(self, tools);
  if (task) await sleep(someTime() / 2);
  if (task?.ending === "draft") await terminal.beginDraft();
  await endTurn(task?.ending === "draft" ? undefined : task?.ending);
  terminal.setBusy(terminal.prompts.length > 0);
  if (task?.ending === "draft") await sleep(DRAFT_MS);
  terminal.endDraft();
}

async function endTurn(failure: keyof typeof FAILURES | undefined): Promise<void> {
  if (failure) {
    const { error, words } = FAILURES[failure];
    await runHook(self, "StopFailure", { error, last_assistant_message: `${words} ${self.unique(failure)}` });
    return;
  }
  // Context on Stop continues the turn.
  for (let continued = false;; continued = true) {
    const fields = { stop_hook_active: continued, last_assistant_message: self.unique("answer") };
    if (!(await runHook(self, "Stop", fields)).context) return;
  }
}

await runHook(self, "SessionStart", { source: self.isResumed ? "resume" : "startup" });
while (!await exists(plan.evening)) await sleep(250);
let next = self.isResumed ? dice.between(0, TASKS.length - 1) : self.number;
while (!await exists(plan.morning)) {
  await terminal.rest(someTime());
  const prompt = terminal.prompts.shift() ?? (terminal.isEmpty ? self.unique("task") : undefined);
  if (prompt) await takeTurn(prompt, await exists(plan.morning) ? undefined : TASKS[next++ % TASKS.length]);
}
// One more turn takes the news that is due. After that it only answers.
await takeTurn("good morning");
self.record({ type: "finish", agent });
while (true) {
  await terminal.rest(60_000);
  const prompt = terminal.prompts.shift();
  if (prompt) await takeTurn(prompt);
}
