import type { Agent } from "../agents/agent.ts";
import { placeOf } from "../agents/overview.ts";
import { readPolicy } from "../agents/policy.ts";
import { agentInPane, findAgent } from "../agents/records.ts";
import { senderOptions } from "../agents/sender.ts";
import type { Sight } from "../panes/guards.ts";
import { typeText } from "../panes/typing.ts";
import type { Env } from "../platform/env.ts";
import { describeError } from "../platform/errors.ts";
import type { Store } from "../store/store.ts";
import { dropMention, isDue, letterText, type Mention, readLetter, rereadMention, saveMention } from "./outbox.ts";
import type { Recipient } from "./recipient.ts";

const LOCK_WAIT_MS = 5000;

// They pass what is typed to a shell somewhere else, or take letters for commands.
const NOT_AN_AGENT =
  /^(ssh|mosh(-client)?|su|sudo|doas|docker|podman|kubectl|tmux|screen|n?vim?|nano|emacs|less|more|man|psql|mysql|sqlite3)$/;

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
  const current = (): Promise<Agent | undefined> => currentAgent(store, env, recipient);
  const agent = await current();
  const place = agent ? placeOf(agent, env) : recipient.place;
  const letter = await store.read((reader) => readLetter(reader, mention));
  let reason = !agent && recipient.agent ? "it is no longer registered" : waitingReason(agent?.state, agent);
  if (reason || !place || !letter) return { outcome: "queued", reason: reason ?? "it has no pane to type into" };
  const result = await typeText(place, letterText(letter), {
    ...senderOptions(env, agent, current, { plainShell: false }),
    lockWaitMs: LOCK_WAIT_MS,
    beforeTyping: async (sight) => {
      reason = unfitReason(sight, agent, recipient);
      if (reason || !await take(store, mention)) return false;
      onTaken();
      return true;
    },
  });
  if (result.outcome === "cancelled") return { outcome: "queued", reason: reason ?? "it is on its way" };
  if (result.outcome === "refused") return { outcome: "queued", reason: result.reason };
  return "reason" in result ? { outcome: "unconfirmed", reason: result.reason } : { outcome: "told" };
}

function currentAgent(store: Store, env: Env, { agent, place }: Recipient): Promise<Agent | undefined> {
  const policy = readPolicy(env);
  return store.read((reader) => agent ? findAgent(reader, agent, policy) : place && agentInPane(reader, place, policy));
}

function waitingReason(state: string | undefined, agent: Agent | undefined): string | undefined {
  if (state === "blocked") return "it is blocked, and gets it after its dialog is answered";
  if (state !== "working") return undefined;
  return `it is working, and gets it ${agent?.hooked ? "at its next tool call" : "when it is idle"}`;
}

function unfitReason(sight: Sight, agent: Agent | undefined, { fromShell }: Recipient): string | undefined {
  const { info, reading } = sight;
  const busy = reading.busy || info.agent?.status === "working";
  const reason = waitingReason(busy ? "working" : sight.state, agent);
  if (reason || reading.draft !== undefined || info.agent) return reason;
  const doubtful = NOT_AN_AGENT.test(info.command) || (fromShell && !agent);
  return doubtful ? `its pane runs ${info.command}, which is not known to be an agent` : undefined;
}

/** Typing cannot be part of a commit, so the mention is marked first: a crash then loses it, and never doubles it. */
function take(store: Store, mention: Mention): Promise<boolean> {
  return store.transact(async (tx) => {
    const stored = await rereadMention(tx, mention);
    if (!stored || !isDue(stored, tx.now)) return false;
    saveMention(tx, { ...stored, takenAt: tx.now, reason: "typing began, and its end was not seen" });
    return true;
  });
}

function record(store: Store, mention: Mention, delivery: Delivery, taken: boolean): Promise<Delivery> {
  if (delivery.outcome === "queued" && !taken && delivery.reason === mention.reason) return Promise.resolve(delivery);
  return store.transact(async (tx): Promise<Delivery> => {
    const stored = await rereadMention(tx, mention);
    // A hook or another sender got there first.
    if (!stored) return { outcome: "told" };
    if (!taken && stored.takenAt !== undefined) return { outcome: "queued", reason: "it is being typed now" };
    if (delivery.outcome === "told") await dropMention(tx, stored);
    else {
      // A refusal after the mark, as of a pane that closed just then, still means that no byte was typed.
      const takenAt = delivery.outcome === "queued" ? undefined : stored.takenAt;
      saveMention(tx, { ...stored, takenAt, reason: delivery.reason });
    }
    return delivery;
  });
}
