import type { Env } from "../platform/env.ts";
import { processRef } from "../platform/processes.ts";
import { withDeadline } from "../platform/timers.ts";
import type { Store } from "../store/store.ts";
import type { Ending } from "./ending.ts";
import type { Hold } from "./lease.ts";
import { lastLoss, readHolds, saveHold, sweepLeases } from "./ledger.ts";
import { endHolds } from "./release.ts";
import { describeLoss } from "./wording.ts";

const EXPLAIN_MS = 500;

/** A hold that ended before its command did. */
export interface Lost {
  ending: Ending;
  /** `the lease on browser lapsed at 14:02:11`. */
  text: string;
}

/** The holds of one `thread with`, as last seen. */
export class Tenure {
  holds: Hold[];
  readonly #granted: Hold[];
  readonly #store: Store;
  readonly #env: Env;

  constructor(store: Store, env: Env, holds: Hold[]) {
    this.#store = store;
    this.#env = env;
    this.holds = this.#granted = holds;
  }

  /** Milliseconds until the first of the holds lapses. */
  timeLeft(): number {
    return Math.min(...this.holds.map(({ expiresAt = Infinity }) => expiresAt)) - this.#store.now();
  }

  /** Notes which process the command is, so that others can tell when it is dead. */
  async recordCommand(pid: number): Promise<void> {
    const command = processRef(pid, this.#env);
    if (command && this.holds.length > 0) await this.#rewrite((hold) => ({ ...hold, run: { ...hold.run!, command } }));
  }

  /**
   * Reads the holds again, since the command may have lengthened them, or with `renewBy` lengthens them itself. Returns
   * those that are lost. A store that does not answer cannot keep a lapse from being seen.
   */
  async look(renewBy?: number): Promise<Lost[]> {
    const before = this.holds;
    const current = renewBy === undefined
      ? this.#store.read(async (reader) => this.#mine(await readHolds(reader, this.#env)))
      : this.#rewrite((hold, now) => ({ ...hold, expiresAt: Math.max(hold.expiresAt ?? 0, now + renewBy) }));
    this.holds = await withDeadline(current, Math.max(this.timeLeft(), EXPLAIN_MS), () => new Error())
      .catch(() => before.filter(({ expiresAt = Infinity }) => expiresAt > this.#store.now()));
    return await this.#lost(before, this.holds);
  }

  /** Releases what is still held. Returns the holds that were not. */
  async release(): Promise<Lost[]> {
    if (this.#granted.length === 0) return [];
    const released = await this.#store.transact(async (tx) => {
      const { holds } = await sweepLeases(tx, this.#env);
      return (await endHolds(tx, this.#mine(holds), holds)).map(({ hold }) => hold);
    });
    return await this.#lost(this.#granted, released);
  }

  /** Only live holds are rewritten, so one that has lapsed never comes back. */
  #rewrite(change: (hold: Hold, now: number) => Hold): Promise<Hold[]> {
    return this.#store.transact(async (tx) => {
      const holds = this.#mine(await readHolds(tx, this.#env)).map((hold) => change(hold, tx.now));
      for (const hold of holds) saveHold(tx, hold, { quiet: true });
      return holds;
    });
  }

  #mine(holds: Hold[]): Hold[] {
    return holds.filter((hold) => this.#granted.some(({ id }) => id === hold.id));
  }

  #lost(before: Hold[], now: Hold[]): Promise<Lost[]> {
    const missing = before.filter((hold) => !now.some(({ id }) => id === hold.id));
    return Promise.all(missing.map(async ({ resource, slot, token, expiresAt = Infinity }) => {
      const recorded = this.#store.read((reader) => lastLoss(reader, resource, slot));
      const loss = await withDeadline(recorded, EXPLAIN_MS, () => new Error()).catch(() => undefined);
      // A lapse is recorded only by the next write.
      const ending: Ending = loss?.token === token
        ? loss
        : { how: "lapsed", at: Math.min(expiresAt, this.#store.now()) };
      return { ending, text: `the lease on ${resource} ${describeLoss(ending)}` };
    }));
  }
}
