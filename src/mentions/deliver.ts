import { paneIdIn } from "../agents/identity/record_ids.ts";
import { type Agent, positionOf } from "../agents/registry/agent.ts";
import { findPaneName } from "../agents/identity/pane_names.ts";
import { afterSubmit } from "../agents/control/new_turn.ts";
import { paneOf } from "../agents/registry/agent.ts";
import { believe } from "../agents/registry/beliefs.ts";
import { agentInPane, applyReport, findAgent } from "../agents/registry/records.ts";
import { senderOptions } from "../agents/control/sender_options.ts";
import type { RecordedAgent } from "../panes/typing/pane_view.ts";
import { typeText } from "../panes/typing/typing.ts";
import { describeError } from "../platform/errors.ts";
import type { Store } from "../store/store.ts";
import type { Reader } from "../store/table.ts";
import {
  dropMention,
  dueBefore,
  isDue,
  type Mention,
  type MentionBus,
  mentionText,
  readMentionBody,
  rereadMention,
  saveMention,
} from "./outbox.ts";
import { type Recipient } from "./recipient.ts";
import { occupantReason, screenReason, stateReason } from "./wait_reasons.ts";

const LOCK_WAIT_MS = 5000;

/** What became of one attempt to deliver a mention. */
export type Delivery = { outcome: "told" } | { outcome: "queued" | "unconfirmed"; reason: string };

/** What became of one recipient's mention, as its poster is told. */
export type Outcome = Delivery & { recipient: Recipient };

/** A delivery, and whether the mention waits only because another sender has taken it. */
type Attempt = Delivery & { takenByAnother?: boolean };

const TAKEN_BY_ANOTHER: Attempt = { outcome: "queued", reason: "it is being typed now", takenByAnother: true };

/** Makes the first attempt at each mention of a message. Never throws. */
export function dispatch(bus: MentionBus, mentions: Mention[]): Promise<Outcome[]> {
  return Promise.all(mentions.map(async (mention): Promise<Outcome> => {
    const { recipient, reason } = mention;
    if (reason !== undefined) return { recipient, ...queued(reason) };
    // Mentions that have waited go first, so that the recipient reads in order.
    for (const earlier of await bus.store.read((reader) => dueBefore(reader, mention)).catch(() => [])) {
      const { outcome, takenByAnother } = await deliver(bus, earlier);
      if (outcome === "queued" && !takenByAnother) break;
    }
    const { takenByAnother: _, ...delivery } = await deliver(bus, mention);
    return { recipient, ...delivery };
  }));
}

/** Types a mention into its recipient's pane if that is safe now, and records what became of it. Never throws. */
export async function deliver(bus: MentionBus, mention: Mention): Promise<Attempt> {
  let taken = false;
  const delivery = await attempt(bus, mention, () => taken = true).catch((error: unknown): Delivery => ({
    outcome: taken ? "unconfirmed" : "queued",
    reason: describeError(error),
  }));
  // If this fails, a mention that was typed stays marked as taken, so it is still not typed twice.
  return await record(bus.store, mention, delivery, taken).catch(() => delivery);
}

async function attempt(bus: MentionBus, mention: Mention, onTaken: () => void): Promise<Attempt> {
  const { store, env } = bus;
  const { recipient } = mention;
  const current = (): Promise<Agent | undefined> => store.read((reader) => currentAgent(reader, bus, recipient));
  const agent = await current();
  const place = agent ? paneOf(agent, env) : recipient.place;
  if (!agent && recipient.agent) return queued("it is no longer registered");
  const [stored, mentionBody, occupied] = await store.read((reader) =>
    Promise.all([
      rereadMention(reader, mention),
      readMentionBody(reader, mention),
      place && occupantReason(reader, bus, place, agent),
    ])
  );
  if (!stored || !mentionBody || stored.takenAt !== undefined) return TAKEN_BY_ANOTHER;
  const reason = stateReason(agent?.state, agent) ?? occupied;
  if (reason || !place) return queued(reason ?? "it has no pane to type into");
  // A pane that has only told its name is known by the program that told it.
  const paneName = await store.read((reader) => findPaneName(reader, place));
  let before = agent;
  let heldBack: Attempt | undefined;
  const readAgent = async (): Promise<RecordedAgent> => {
    const now = await current() ?? agent;
    return { state: "unknown", ...now, process: now?.process ?? (now?.agent ? undefined : paneName?.process) };
  };
  const text = mentionText(mentionBody);
  const result = await typeText(place, text, {
    ...senderOptions(env, readAgent),
    lockWaitMs: LOCK_WAIT_MS,
    noRedrawWait: true,
    beforeTyping: async (paneView) => {
      // The pane may have changed hands during the wait for its lock.
      const reason = screenReason(paneView, agent, recipient, store.now()) ??
        await store.read((reader) => occupantReason(reader, bus, place, agent));
      heldBack = reason ? queued(reason) : await take(store, mention, agent);
      if (!heldBack) onTaken();
      before = await current();
      return !heldBack;
    },
  });
  if (result.outcome === "cancelled") return heldBack ?? TAKEN_BY_ANOTHER;
  if (result.outcome === "refused") return queued(result.reason);
  if ("reason" in result) return { outcome: "unconfirmed", reason: result.reason };
  if (before) await startTurn(bus, before, text).catch(() => {});
  return { outcome: "told" };
}

function startTurn({ store, policy }: MentionBus, before: Agent, text: string): Promise<void> {
  const [{ id }, position] = [before, positionOf(before)];
  return afterSubmit(before, text, {
    hasReported: async () => {
      const now = await store.read((reader) => findAgent(reader, id, policy));
      return !now || positionOf(now) !== position;
    },
    setState: (state) => store.transact((tx) => applyReport(tx, { id, state, ifPosition: position }, policy)),
  });
}

async function currentAgent(
  reader: Reader,
  { policy }: MentionBus,
  { agent, place }: Recipient,
): Promise<Agent | undefined> {
  const found = agent ? await findAgent(reader, agent, policy) : undefined;
  // A recipient that was known by its pane alone may have registered a name since.
  return found ?? (place && (!agent || paneIdIn(agent)) ? await agentInPane(reader, place, policy) : undefined);
}

/**
 * Typing cannot be part of a commit, so the mention is marked first: a crash can then lose it, but never type it twice.
 * Returns why it must wait, if it cannot be taken.
 */
function take(store: Store, mention: Mention, agent: Agent | undefined): Promise<Attempt | undefined> {
  return store.transact(async (tx) => {
    const stored = await rereadMention(tx, mention);
    if (!stored || !isDue(stored, tx.now)) return TAKEN_BY_ANOTHER;
    if ((await dueBefore(tx, mention)).length > 0) return queued("an earlier mention goes first");
    saveMention(tx, { ...stored, takenAt: tx.now, reason: "typing began, and its end was not seen" });
    const { event } = await readMentionBody(tx, stored) ?? {};
    if (event && agent) await believe(tx, agent.id, [{ ...event, seq: stored.seq }]);
    return undefined;
  });
}

function record(store: Store, mention: Mention, delivery: Attempt, taken: boolean): Promise<Attempt> {
  if (delivery.outcome === "queued" && !taken && delivery.reason === mention.reason) return Promise.resolve(delivery);
  return store.transact(async (tx): Promise<Attempt> => {
    const stored = await rereadMention(tx, mention);
    // A hook or another sender got there first.
    if (!stored) return { outcome: "told" };
    if (!taken && stored.takenAt !== undefined) return TAKEN_BY_ANOTHER;
    if (delivery.outcome === "told") await dropMention(tx, stored);
    else {
      // A refusal after the mark, as of a pane that closed just then, still means that no byte was typed.
      const takenAt = delivery.outcome === "queued" ? undefined : stored.takenAt;
      saveMention(tx, { ...stored, takenAt, reason: delivery.reason });
    }
    return delivery;
  });
}

function queued(reason: string): Delivery {
  return { outcome: "queued", reason };
}
