import { findAgent } from "../agents/registry/records.ts";
import { MINUTE, SECOND } from "../platform/duration.ts";
import { machineName } from "../platform/machine/name.ts";
import { sleep } from "../platform/timers.ts";
import type { Listener } from "../store/doorbell.ts";
import { deliver } from "./deliver.ts";
import { dropMention, hasExpired, isDue, listMentions, type Mention, type MentionBus } from "./outbox.ts";

// The poster makes the first attempt, so that it can say what happened.
const POSTER_MS = 10 * SECOND;
const MIN_PAUSE = SECOND / 2;
const MAX_PAUSE = MINUTE / 2;
// An agent that reports all the time must not keep the daemon reading the outbox.
const BETWEEN_ROUNDS_MS = 50;

interface Try {
  /** The recipient's last report at the time. A new one is a reason to try again at once. */
  reportedAt: number | undefined;
  /** When that report was first seen. The longer nothing changes, the rarer the tries. */
  since: number;
  nextAt: number;
}

/** The daemon's part in delivery: it retries the mentions that wait, for the panes of its own machine. */
export class RetryLoop {
  readonly #bus: MentionBus;
  readonly #tries = new Map<string, Try>();
  readonly #underWay = new Set<string>();
  #posts: Listener | undefined;
  #reports: Listener | undefined;

  constructor(bus: MentionBus) {
    this.#bus = bus;
  }

  /**
   * Starts a delivery to each recipient that is worth a try, then waits for a reason to look again. Returns false, at
   * once, if the outbox is empty.
   */
  async round(): Promise<boolean> {
    this.#posts ??= this.#bus.store.listen("mentions");
    const mentions = await this.#bus.store.read((reader) => listMentions(reader));
    const now = this.#bus.store.now();
    await this.#dropExpired(mentions.filter((mention) => hasExpired(mention, now)));
    const waiting = mentions.filter((mention) =>
      isDue(mention, now) && (mention.reason !== undefined || Math.abs(now - mention.postedAt) > POSTER_MS)
    );
    const oldest = new Map(waiting.toReversed().map((mention) => [mention.recipient.address, mention]));
    for (const address of this.#tries.keys()) if (!oldest.has(address)) this.#tries.delete(address);
    for (const mention of oldest.values()) await this.#consider(mention, now);
    if (oldest.size === 0) {
      this.#reports?.close();
      this.#reports = undefined;
      if (mentions.length > 0) await this.#posts.next();
      return mentions.length > 0;
    }
    this.#reports ??= this.#bus.store.listen("agents");
    await sleep(BETWEEN_ROUNDS_MS);
    await this.#reports.next(MIN_PAUSE);
    return true;
  }

  async #consider(mention: Mention, now: number): Promise<void> {
    const { address, agent: id } = mention.recipient;
    if (this.#underWay.has(address)) return;
    const agent = id ? await this.#bus.store.read((reader) => findAgent(reader, id, this.#bus.policy)) : undefined;
    const place = agent?.place ?? mention.recipient.place;
    if (place && place.host !== machineName(this.#bus.env)) return;
    const last = this.#tries.get(address);
    const unchanged = last && last.reportedAt === agent?.updated ? last : undefined;
    if (unchanged && now < unchanged.nextAt && now >= unchanged.since) return;
    const since = Math.min(unchanged?.since ?? now, now);
    const pause = Math.min(Math.max((now - since) / 10, MIN_PAUSE), MAX_PAUSE);
    this.#tries.set(address, { reportedAt: agent?.updated, since, nextAt: now + pause });
    // Not awaited: a pane that hangs must not hold up the others.
    this.#underWay.add(address);
    void deliver(this.#bus, mention).then(({ outcome }) => {
      this.#underWay.delete(address);
      if (outcome !== "queued") this.#tries.delete(address);
    });
  }

  async #dropExpired(expired: Mention[]): Promise<void> {
    for (const mention of expired) await this.#bus.store.transact((tx) => dropMention(tx, mention));
  }
}
