import { type Agent, positionOf } from "../agents/registry/agent.ts";
import { findPaneName } from "../agents/identity/pane_names.ts";
import { deathOf, hasExited } from "../agents/status/liveness.ts";
import { leaveLastTurn } from "../agents/control/new_turn.ts";
import { paneOf } from "../agents/registry/agent.ts";
import { readPolicy } from "../agents/registry/policy.ts";
import { agentInPane, applyReport, findAgent } from "../agents/registry/records.ts";
import { senderOptions } from "../agents/control/sender.ts";
import { isStarting } from "../agents/control/starting.ts";
import { onlyWaits } from "../agents/registry/subagents.ts";
import { takesCommands } from "../panes/typing/keyboard.ts";
import type { PaneRef } from "../panes/pane.ts";
import type { PaneView, RecordedAgent } from "../panes/typing/pane_view.ts";
import { typeText } from "../panes/typing/typing.ts";
import type { Env } from "../platform/env.ts";
import { describeError } from "../platform/errors.ts";
import type { Store } from "../store/store.ts";
import type { Reader } from "../store/table.ts";
import {
  dropMention,
  dueBefore,
  isDue,
  type Mention,
  mentionText,
  readMentionBody,
  rereadMention,
  saveMention,
} from "./outbox.ts";
import { isProgramRecord, type Recipient } from "./recipient.ts";

const LOCK_WAIT_MS = 5000;

/** Why a mention waits when another sender has taken it. */
export const BEING_TYPED: string = "it is being typed now";

/** What became of one attempt to deliver a mention. */
export type Delivery = { outcome: "told" } | { outcome: "queued" | "unconfirmed"; reason: string };

/** Types a mention into its recipient's pane if that is safe now, and records what became of it. Never throws. */
export async function deliver(store: Store, env: Env, mention: Mention): Promise<Delivery> {
  let taken = false;
  const delivery = await attempt(store, env, mention, () => taken = true).catch((error: unknown): Delivery => ({
    outcome: taken ? "unconfirmed" : "queued",
    reason: describeError(error),
  }));
  // If this fails, a mention that was typed stays marked as taken, so it is still not typed twice.
  return await record(store, mention, delivery, taken).catch(() => delivery);
}

async function attempt(store: Store, env: Env, mention: Mention, onTaken: () => void): Promise<Delivery> {
  const { recipient } = mention;
  const current = (): Promise<Agent | undefined> => store.read((reader) => currentAgent(reader, env, recipient));
  const agent = await current();
  const place = agent ? paneOf(agent, env) : recipient.place;
  if (!agent && recipient.agent) return { outcome: "queued", reason: "it is no longer registered" };
  const [stored, letter, occupied] = await store.read((reader) =>
    Promise.all([
      rereadMention(reader, mention),
      readMentionBody(reader, mention),
      place && occupantReason(reader, env, place, agent),
    ])
  );
  if (!stored || !letter || stored.takenAt !== undefined) return { outcome: "queued", reason: BEING_TYPED };
  let reason = waitingReason(agent?.state, agent) ?? occupied;
  if (reason || !place) return { outcome: "queued", reason: reason ?? "it has no pane to type into" };
  // A pane that has only told its name is known by the program that told it.
  const alias = await store.read((reader) => findPaneName(reader, place));
  let before = agent;
  const readAgent = async (): Promise<RecordedAgent> => {
    const now = await current() ?? agent;
    return { state: "unknown", ...now, process: now?.process ?? (now?.agent ? undefined : alias?.process) };
  };
  const text = mentionText(letter);
  const result = await typeText(place, text, {
    ...senderOptions(env, readAgent),
    lockWaitMs: LOCK_WAIT_MS,
    beforeTyping: async (paneView) => {
      // The pane may have changed hands during the wait for its lock.
      reason = unfitReason(paneView, agent, recipient, store.now()) ??
        await store.read((reader) => occupantReason(reader, env, place, agent)) ?? await take(store, mention);
      if (!reason) onTaken();
      before = await current();
      return !reason;
    },
  });
  if (result.outcome === "cancelled") return { outcome: "queued", reason: reason ?? BEING_TYPED };
  if (result.outcome === "refused") return { outcome: "queued", reason: result.reason };
  if ("reason" in result) return { outcome: "unconfirmed", reason: result.reason };
  if (before) await startTurn(store, env, before, text).catch(() => {});
  return { outcome: "told" };
}

function startTurn(store: Store, env: Env, before: Agent, text: string): Promise<void> {
  const [{ id }, position, policy] = [before, positionOf(before), readPolicy(env)];
  return leaveLastTurn({ ...before, position }, text, {
    position: () => store.read((reader) => findAgent(reader, id, policy)).then((now) => now && positionOf(now)),
    markIdle: () => store.transact((tx) => applyReport(tx, { id, state: "idle", ifPosition: position }, policy)),
  });
}

async function currentAgent(reader: Reader, env: Env, { agent, place }: Recipient): Promise<Agent | undefined> {
  const policy = readPolicy(env);
  const found = agent ? await findAgent(reader, agent, policy) : undefined;
  // One that was known by its pane alone may have registered a name since.
  return found ?? (place && (!agent || agent === place.id) ? await agentInPane(reader, place, policy) : undefined);
}

/** Why what runs in a pane now may not be the recipient, or may not be ready. */
async function occupantReason(
  reader: Reader,
  env: Env,
  place: PaneRef,
  agent: Agent | undefined,
): Promise<string | undefined> {
  if (!agent) {
    const alias = await findPaneName(reader, place);
    if (!alias) return "its pane no longer has a name";
    return hasExited(alias, env) ? "its program has exited" : undefined;
  }
  const occupant = await agentInPane(reader, place, readPolicy(env));
  if (!occupant || occupant.id === agent.id || hasExited(occupant, env)) return undefined;
  if (deathOf(agent, undefined, env)) return `it has ended, and its pane now belongs to ${occupant.id}`;
  return waitingReason(occupant.state, occupant);
}

function waitingReason(state: string | undefined, agent: Agent | undefined, busy = false): string | undefined {
  if (state === "blocked" && !busy) return "it is blocked, and gets it after its dialog is answered";
  if (!busy && (state !== "working" || onlyWaits(agent?.memory))) return undefined;
  return `it is working, and gets it ${agent?.hooked ? "at its next tool call" : "when it is idle"}`;
}

function unfitReason(
  paneView: PaneView,
  agent: Agent | undefined,
  { fromShell }: Recipient,
  now: number,
): string | undefined {
  const { info, reading } = paneView;
  if (agent && isStarting({ agent: agent.agent, silentMs: now - agent.updated }, paneView)) return "it is starting";
  const busy = reading.busy || info.agent?.status === "working";
  const reason = waitingReason(paneView.state, agent, busy);
  if (reason || reading.draft !== undefined || info.agent) return reason;
  const doubtful = takesCommands(info.command) || (fromShell && !isProgramRecord(agent));
  return doubtful ? `its pane runs ${info.command}, which is not known to be an agent` : undefined;
}

/**
 * Typing cannot be part of a commit, so the mention is marked first: a crash then loses it, and never doubles it.
 * Returns the reason if it cannot be taken.
 */
function take(store: Store, mention: Mention): Promise<string | undefined> {
  return store.transact(async (tx) => {
    const stored = await rereadMention(tx, mention);
    if (!stored || !isDue(stored, tx.now)) return BEING_TYPED;
    if ((await dueBefore(tx, mention)).length > 0) return "an earlier mention goes first";
    saveMention(tx, { ...stored, takenAt: tx.now, reason: "typing began, and its end was not seen" });
    return undefined;
  });
}

function record(store: Store, mention: Mention, delivery: Delivery, taken: boolean): Promise<Delivery> {
  if (delivery.outcome === "queued" && !taken && delivery.reason === mention.reason) return Promise.resolve(delivery);
  return store.transact(async (tx): Promise<Delivery> => {
    const stored = await rereadMention(tx, mention);
    // A hook or another sender got there first.
    if (!stored) return { outcome: "told" };
    if (!taken && stored.takenAt !== undefined) return { outcome: "queued", reason: BEING_TYPED };
    if (delivery.outcome === "told") await dropMention(tx, stored);
    else {
      // A refusal after the mark, as of a pane that closed just then, still means that no byte was typed.
      const takenAt = delivery.outcome === "queued" ? undefined : stored.takenAt;
      saveMention(tx, { ...stored, takenAt, reason: delivery.reason });
    }
    return delivery;
  });
}
