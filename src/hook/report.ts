import type { Report } from "../agents/agent.ts";
import { applyReport, saveMemory } from "../agents/records.ts";
import { blankMemory, remember, type SessionMemory } from "../agents/session_memory.ts";
import type { Harness, Moment, Reply } from "../harnesses/harness.ts";
import { workingDirectory } from "../platform/files.ts";
import type { Transaction } from "../store/table.ts";
import { dueMentions, type Hearer, takeNews, type Told } from "./news.ts";
import { followQueue } from "./queued_prompt.ts";
import type { Call, Speaker } from "./speaker.ts";
import { changeFor, memoryAfter } from "./transition.ts";

/** A hook call with the program that made it. */
export interface HarnessCall extends Call {
  harness: Harness;
  /** The value of `--agent`, which may name a program that only speaks a known one's dialect. */
  kind: string;
}

/** Records an event, and takes whatever the agent should hear with it. Both commit together. */
export async function recordEvent(tx: Transaction, call: HarnessCall, speaker: Speaker): Promise<Reply | undefined> {
  const { event: { session, cwd }, env, policy } = call;
  const { id, agent, standing, whereabouts, mistakenFor } = speaker;
  const before = agent?.memory ?? blankMemory();
  if (mistakenFor) {
    const memory = mistakenFor.memory ?? blankMemory();
    saveMemory(tx, mistakenFor, { ...memory, strangers: remember(memory.strangers, session) });
  }
  if (standing === "guest" && agent && session && session !== agent.session && !before.guests.includes(session)) {
    saveMemory(tx, agent, { ...before, guests: remember(before.guests, session) });
  }
  if (standing !== "own") return undefined;

  const { moment, running } = followQueue(call.event, before.running);
  const change = changeFor(moment, agent, before);
  const memory = memoryAfter(moment, {
    ...inSession(before, agent?.session, session),
    running,
    ...(whereabouts && { workspace: whereabouts.workspace, host: whereabouts.host }),
  });
  const told = await tell(tx, moment, call.harness, {
    id,
    place: whereabouts ? whereabouts.place : agent?.place,
    memory,
    env,
  });
  const continues = moment.type === "stop" && told.text !== undefined;
  if (change) {
    const where: Partial<Report> = moment.type === "end" ? {} : { cwd: cwd ?? workingDirectory(), ...placed(speaker) };
    const outcome = continues ? { state: "working" } : change;
    const kept = { ...told.memory, continued: continues };
    await applyReport(tx, { id, agent: call.kind, session, ...where, ...outcome, memory: kept }, policy);
  } else if (agent && moment.type === "compacted") saveMemory(tx, agent, told.memory);
  return told.text === undefined ? undefined : { type: continues ? "continue" : "context", text: told.text };
}

function placed({ whereabouts }: Speaker): Partial<Report> {
  return whereabouts ? { place: whereabouts.place, process: whereabouts.process } : {};
}

/** The memory for `session`, which retires the one before it. */
function inSession(memory: SessionMemory, old: string | null | undefined, session: string | undefined): SessionMemory {
  if (session === undefined || session === old) return memory;
  const other = (known: string): boolean => known !== session;
  const retired = remember(memory.retired, old).filter(other);
  const [guests, strangers] = [memory.guests.filter(other), memory.strangers.filter(other)];
  return { ...memory, retired, guests, strangers, primed: old ? false : memory.primed };
}

async function tell(tx: Transaction, moment: Moment, harness: Harness, hearer: Hearer): Promise<Told> {
  const { memory } = hearer;
  if (wantsPrimer(moment, harness, memory)) return await (await import("./primer.ts")).writePrimer(tx, hearer);
  // What a subagent is told, the agent itself may never see.
  const listens = moment.type === "prompt" || (moment.type === "toolDone" && !memory.delegations);
  const goesOn = moment.type === "stop" && moment.canContinue;
  const mentions = listens || goesOn ? await dueMentions(tx, hearer) : [];
  if (listens || mentions.length > 0) return await takeNews(tx, hearer, mentions);
  // An agent that was running before its hooks were set up hears what comes from now on.
  return memory.heard ? { memory } : { memory: (await takeNews(tx, hearer, [])).memory };
}

function wantsPrimer({ type }: Moment, harness: Harness, memory: SessionMemory): boolean {
  return harness.deafAtStart ? type === "prompt" && !memory.primed : type === "start" || type === "compacted";
}
