import type { HookEvent, HookSite } from "../harness.ts";
import { textAt } from "../payload.ts";
import { answerInLog, failureInLog, subagentLog, subagentsInLog, untilLogged } from "./log.ts";

const JUST_NOW_MS = 10_000;

/** An event with what only the files in Copilot CLI's own directory tell. */
export async function complete(event: HookEvent, { env }: HookSite): Promise<HookEvent> {
  const home = env.COPILOT_HOME || `${env.HOME}/.copilot`;
  const { agentEvent, subagent, at, log = `${home}/session-state/${event.session}/events.jsonl` } = event;
  if (subagent) return { ...event, subagent: { ...subagent, log: subagentLog(log, subagent.id) } };
  if (agentEvent.type === "stop") {
    await untilLogged(log, at);
    return { ...event, log, agentEvent: { ...agentEvent, answer: answerInLog(log) }, subagents: subagentsInLog(log) };
  }
  if (agentEvent.type !== "end") return { ...event, log };
  // The next session has no event before its first prompt. The history is shared, and must not hide another's failure.
  if (!agentEvent.lastTurn && wasJustCleared(home)) {
    return { ...event, agentEvent: { type: "start", fresh: false, blank: true } };
  }
  if (agentEvent.lastTurn) await untilLogged(log, at);
  return { ...event, agentEvent: { ...agentEvent, lastTurn: failureInLog(log) ?? agentEvent.lastTurn } };
}

// SessionEnd gives the same reason after /clear as after /exit.
function wasJustCleared(home: string): boolean {
  const history = `${home}/command-history-state.json`;
  try {
    const { mtime, isFile } = Deno.statSync(history);
    if (!isFile || Date.now() - Number(mtime) > JUST_NOW_MS) return false;
    return /^\/(clear|reset)\b/.test(textAt(JSON.parse(Deno.readTextFileSync(history)), "commandHistory", "0") ?? "");
  } catch {
    return false;
  }
}
