import type { Agent } from "./agent.ts";
import { until } from "./until.ts";

/** Called with the name of each scene while the agent shows it. */
export type Visit = (scene: string) => Promise<void>;

// These go by the plain screen and never by its reading, so that they still record an agent whose look has changed.
const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
const QUESTION = /Do you want to|Would you like to|Allow execution|Apply this change|Permission required/;

async function type(agent: Agent, text: string, shown: string | RegExp = text.slice(-12)): Promise<void> {
  await agent.paste(text);
  await agent.shows(shown);
  await pause(400);
}

async function enter(agent: Agent, text: string): Promise<void> {
  await type(agent, text);
  const before = agent.model.requests.length;
  const isTaken = () => text.startsWith("/") || agent.model.requests.length > before;
  // A busy program takes an Enter that it reads with the paste for a part of that.
  await until(async () => {
    await agent.press("Enter");
    return await until(isTaken, "a request", { deadlineMs: 10_000 });
  }, `"${text}" to be submitted`);
}

async function gone(agent: Agent, pattern: RegExp): Promise<void> {
  await until(async () => !pattern.test(await agent.screen()), `${pattern} to go`);
}

/** Takes a started agent through its turns and dialogs. */
export async function playTurns(agent: Agent, visit: Visit): Promise<void> {
  const { model, driver: { picker } } = agent;
  await visit("empty");

  await agent.press("!");
  await visit("shell-mode");
  await agent.press(/gemini|copilot|qwen/.test(agent.name) ? "Escape" : "BSpace");
  await pause(400);
  await enter(agent, picker.command);
  await agent.shows(picker.shows);
  await visit("picker");
  await agent.press("Escape");
  await gone(agent, picker.shows);

  await type(agent, "fix the 日本 build", "build");
  await visit("draft");
  // Pasted together, these lines would be collapsed.
  for (const line of ["1. first", "", "2. second"]) {
    await agent.press("C-j");
    if (line) await type(agent, line);
  }
  await visit("draft-lines");
  model.script({ say: "Pick one, or press esc to interrupt:\n\n1. Yes\n2. No\n3. Maybe" });
  await agent.press("Enter");
  await agent.shows("Maybe");
  await visit("answer-list");

  await type(
    agent,
    Array.from({ length: 60 }, (_, line) => `line ${line} of a long and rather dull paste`).join("\n"),
    /\[Paste/i,
  );
  await visit("draft-paste");
  model.script({ fail: "the mock refuses" });
  await agent.press("Enter");
  await agent.shows(/mock\s+refuses/);
  await visit("api-error");

  const work = model.hold({ say: "First is done." });
  model.script({ say: "Second is done." });
  await enter(agent, "work slowly");
  await work.reached();
  await visit("working");
  await type(agent, "and then this");
  await visit("working-draft");
  await agent.press("Enter");
  await visit("working-queued");
  work.release();
  await agent.shows("Second is done.");

  const stream = model.hold({ say: "A long answer begins.\n\nIt goes on.\n\nAnd on" }, { midway: true });
  await enter(agent, "answer at length");
  await agent.shows("A long answer begins.");
  await stream.reached();
  await visit("working-stream");
  await type(agent, "and then this");
  await visit("working-stream-draft");
  await agent.press("C-u");
  stream.release();
  await visit("answer");

  if (agent.has("approval dialogs")) await refuseRequests(agent, visit);

  model.script({ shell: "touch running.txt; sleep 60", escalate: true });
  await enter(agent, "run a long command");
  if (agent.has("approval dialogs")) {
    await agent.shows(/1\. (Yes|Allow)|Allow once/);
    await pause(1000);
    await agent.press("Enter");
    await gone(agent, /1\. (Yes|Allow)|Allow once/);
  } else await agent.shows("sleep 60");
  await visit("working-tool");
  await agent.interrupt();
  await visit("tool-interrupted");

  if (agent.has("questions")) await dismissQuestion(agent, visit);

  const stopped = model.hold();
  await enter(agent, "work until stopped");
  await stopped.reached();
  await pause(500);
  await agent.interrupt();
  await visit("interrupted");
}

async function refuseRequests(agent: Agent, visit: Visit): Promise<void> {
  const { model } = agent;
  const edit = agent.name === "codex" ? ".git/notes.txt" : "notes.txt";
  for (
    const [scene, step] of Object.entries({
      shell: { shell: "touch made.txt", escalate: true },
      edit: { write: { path: edit, content: "1. one\n2. two\n" } },
    })
  ) {
    model.script(step);
    await enter(agent, `try the ${scene}`);
    await agent.shows(QUESTION);
    await visit(`${scene}-menu`);
    await agent.press(agent.name === "opencode" ? "Right" : "Down");
    await visit(`${scene}-menu-moved`);
    await agent.press("Escape");
    await gone(agent, /1\. (Yes|Allow)|Allow once/);
    await visit(`${scene}-refused`);
  }
}

async function dismissQuestion(agent: Agent, visit: Visit): Promise<void> {
  const { model } = agent;
  model.script({ ask: { question: "Which colour?", options: ["Red", "Blue"] } });
  // Codex's question is open only while its turn goes on.
  const asking = model.hold();
  await enter(agent, "ask me");
  await agent.shows("Which colour?");
  await visit("question");
  await agent.press("Escape");
  asking.release();
  // Copilot CLI goes on with its turn, which must not get the step that is held next.
  await (agent.name === "copilot" ? agent.idle() : pause(1000));
  model.clearScript();
}
