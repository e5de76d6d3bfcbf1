import type { Env } from "../platform/env.ts";
import { describeError } from "../platform/errors.ts";
import { type Foreground, startForeground } from "../platform/foreground.ts";
import { processRef } from "../platform/processes.ts";
import { sleep } from "../platform/timers.ts";
import type { Store } from "../store/store.ts";
import { acquire, type AcquireOptions } from "./acquire.ts";
import type { Claim } from "./grant.ts";
import { type Hold, INSIDE_VARIABLE } from "./lease.ts";
import { lastLoss, readHolds, saveHold, sweepLeases } from "./ledger.ts";
import { endHolds } from "./release.ts";
import { describeLoss } from "./wording.ts";

const LOOK_EVERY_MS = 500;

/** How to run a command under a lease. */
export interface WithOptions extends AcquireOptions {
  command: string[];
  /** The lease is granted, and the command starts next. */
  onHolding(holds: Hold[]): void;
  /** Something has gone wrong with the lease. */
  onWarning(text: string): void;
}

/** Takes a lease, runs a command, and releases the lease once the command has ended. Returns the command's status. */
export async function withLease(store: Store, claim: Claim, options: WithOptions): Promise<number> {
  const { env, signal } = options;
  const run = { id: crypto.randomUUID(), wrapper: processRef(Deno.pid, env) };
  const holds = await acquire(store, { ...claim, wraps: true, run }, options);
  const tenure = new Tenure(store, env, holds.filter((hold) => hold.run?.id === run.id));
  try {
    signal?.throwIfAborted();
    options.onHolding(holds);
    const command = startForeground(options.command, { [INSIDE_VARIABLE]: [...claim.inside, run.id].join(" ") });
    const ended = new AbortController();
    const watching = watch(tenure, command, options, ended.signal);
    const status = await command.status;
    ended.abort();
    await watching;
    return status;
  } finally {
    const faults = await tenure.release().catch((error: unknown) => [`could not release: ${describeError(error)}`]);
    faults.forEach(options.onWarning);
  }
}

async function watch(tenure: Tenure, command: Foreground, options: WithOptions, ended: AbortSignal): Promise<void> {
  // If this fails, the command is still found by the run's id in its environment.
  await tenure.recordCommand(command.pid).catch(() => {});
  while (tenure.holds.length > 0) {
    await sleep(Math.min(LOOK_EVERY_MS, tenure.timeLeft()), ended);
    if (ended.aborted) return;
    for (const loss of await tenure.look()) options.onWarning(`${loss}, and the command runs on without it`);
  }
}

/** The holds of one `thread with`, as last seen. */
class Tenure {
  holds: Hold[];
  readonly #granted: Hold[];
  readonly #store: Store;
  readonly #env: Env;

  constructor(store: Store, env: Env, holds: Hold[]) {
    this.#store = store;
    this.#env = env;
    this.holds = this.#granted = holds;
  }

  timeLeft(): number {
    return Math.min(...this.holds.map(({ expiresAt = Infinity }) => expiresAt)) - this.#store.now();
  }

  async recordCommand(pid: number): Promise<void> {
    const command = processRef(pid, this.#env);
    if (!command || this.holds.length === 0) return;
    await this.#store.transact(async (tx) => {
      for (const hold of this.#mine(await readHolds(tx, this.#env))) {
        saveHold(tx, { ...hold, run: { ...hold.run!, command } }, { quiet: true });
      }
    });
  }

  /** Reads the holds again, since the command may have lengthened them. Returns a sentence on each that is lost. */
  async look(): Promise<string[]> {
    const before = this.holds;
    this.holds = await this.#store.read(async (reader) => this.#mine(await readHolds(reader, this.#env)))
      .catch(() => before.filter(({ expiresAt = Infinity }) => expiresAt > this.#store.now()));
    return await Promise.all(this.#missing(before, this.holds).map((hold) => this.#describe(hold)));
  }

  /** Releases what is still held. Returns a sentence on each hold that was not. */
  async release(): Promise<string[]> {
    if (this.#granted.length === 0) return [];
    const released = await this.#store.transact(async (tx) => {
      const { holds } = await sweepLeases(tx, this.#env);
      return (await endHolds(tx, this.#mine(holds), holds)).map(({ hold }) => hold);
    });
    const lost = await Promise.all(this.#missing(this.#granted, released).map((hold) => this.#describe(hold)));
    return lost.map((loss) => `could not release: ${loss}, before the command ended; give it a longer --ttl`);
  }

  #mine(holds: Hold[]): Hold[] {
    return holds.filter((hold) => this.#granted.some(({ id }) => id === hold.id));
  }

  #missing(before: Hold[], now: Hold[]): Hold[] {
    return before.filter((hold) => !now.some(({ id }) => id === hold.id));
  }

  async #describe({ resource, token, expiresAt = Infinity }: Hold): Promise<string> {
    const loss = await this.#store.read((reader) => lastLoss(reader, resource)).catch(() => undefined);
    // A lapse is recorded only by the next write.
    const lapse = { how: "lapsed", at: Math.min(expiresAt, this.#store.now()) } as const;
    return `the lease on ${resource} ${describeLoss(loss?.token === token ? loss : lapse)}`;
  }
}
