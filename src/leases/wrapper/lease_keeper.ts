import { type Env, setting } from "../../platform/env.ts";
import { hasCode } from "../../platform/errors.ts";
import { type ProcessRef, processRef } from "../../platform/process/processes.ts";
import { ifInTime, withDeadline } from "../../platform/timers.ts";
import type { Store } from "../../store/store.ts";
import type { Reader } from "../../store/table.ts";
import { type Ending, OVERTIME_MS } from "../ending.ts";
import type { Hold } from "../lease.ts";
import { lastLoss, readWrapperHolds, saveHold, sweepHoldsOn } from "../lease_store.ts";
import { endHolds } from "../release.ts";
import { describeLoss } from "../wording.ts";

// The least time that a read of the store gets, and the most that the cause of a loss is waited for.
const READ_MS = 500;

/** A hold that ended before its command did. */
export interface Lost {
  ending: Ending;
  /** `the lease on browser lapsed at 14:02:11`. */
  text: string;
}

/** Renews, checks and releases the holds of one wrapper. */
export class LeaseKeeper {
  /** Those that it still had when last read. */
  holds: Hold[];
  readonly #granted: Hold[];
  readonly #store: Store;
  readonly #env: Env;
  #command: ProcessRef | undefined;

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
    this.#command = processRef(pid, this.#env);
    if (this.#command && this.holds.length > 0) await this.renew(0);
  }

  /** Makes the holds last at least `ms` from now. An overdue hold carries on, and a lost one never comes back. */
  async renew(ms: number): Promise<void> {
    this.#remember(
      await this.#store.transact(async (tx) => {
        const live = await this.#read(tx);
        const quiet = live.every(({ expiresAt = Infinity }) => expiresAt > tx.now);
        const holds = live.map((hold) => ({
          ...hold,
          run: { ...hold.run!, command: this.#command },
          expiresAt: ms > 0 ? Math.max(hold.expiresAt ?? 0, tx.now + ms) : hold.expiresAt,
        }));
        for (const hold of holds) saveHold(tx, hold, { quiet });
        return holds;
      }),
    );
  }

  /**
   * Reads the holds again, since the command may have lengthened them. Returns those that are lost. A store that does
   * not answer cannot keep a lapse from being seen.
   */
  async check(): Promise<Lost[]> {
    // Other machines do not wait for a late renewal, and may well reach a store that this one cannot.
    const overtime = this.holds[0]?.run?.renews && !setting(this.#env, "STORE") ? OVERTIME_MS : 0;
    const reading = this.#store.read((reader) => this.#read(reader));
    const live = await withDeadline(reading, Math.max(this.timeLeft() + overtime, overtime, READ_MS), () => new Error())
      .catch((error: unknown) =>
        // A new store in the same directory knows nothing of these holds.
        hasCode(error, "store_removed")
          ? []
          : this.holds.filter(({ expiresAt = Infinity }) => expiresAt + overtime > this.#store.now())
      );
    this.#remember(live);
    const before = this.holds;
    this.holds = before.filter((hold) => live.some(({ id }) => id === hold.id));
    return await this.#lost(before, this.holds);
  }

  /** Releases what is still held. Returns the holds that were not. */
  async release(): Promise<Lost[]> {
    if (this.#granted.length === 0) return [];
    const released = await this.#store.transact(async (tx) => {
      const { holds, overdue } = await sweepHoldsOn(tx, this.#granted.map(({ resource }) => resource), this.#env);
      return (await endHolds(tx, this.#mine([...holds, ...overdue]), holds)).map(({ hold }) => hold);
    });
    return await this.#lost(this.#granted, released);
  }

  /** A check and a renewal may end in either order, so the later expiry counts. */
  #remember(seen: Hold[]): void {
    this.holds = this.holds.map((old) =>
      seen.find((hold) => hold.id === old.id && (hold.expiresAt ?? Infinity) >= (old.expiresAt ?? Infinity)) ?? old
    );
  }

  #read(reader: Reader): Promise<Hold[]> {
    return readWrapperHolds(reader, this.#granted, this.#env);
  }

  #mine(holds: Hold[]): Hold[] {
    return holds.filter((hold) => this.#granted.some(({ id }) => id === hold.id));
  }

  #lost(before: Hold[], now: Hold[]): Promise<Lost[]> {
    const missing = before.filter((hold) => !now.some(({ id }) => id === hold.id));
    return Promise.all(missing.map(async ({ resource, slot, token, expiresAt = Infinity }) => {
      const recorded = this.#store.read((reader) => lastLoss(reader, resource, slot));
      const loss = await ifInTime(recorded, READ_MS);
      // A lapse is recorded only by the next write.
      const ending: Ending = loss?.token === token
        ? loss
        : { how: "lapsed", at: Math.min(expiresAt, this.#store.now()) };
      return { ending, text: `the lease on ${resource} ${describeLoss(ending)}` };
    }));
  }
}
