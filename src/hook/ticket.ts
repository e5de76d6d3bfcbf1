// A relayed call has a ticket. The daemon notes under it each step that must not be done twice, in that step's own commit.
// A caller that gets no answer gives the ticket to `muxbus hook`, which does the other steps and replies for both.
import type { Reply } from "../harnesses/harness.ts";
import { MINUTE } from "../platform/duration.ts";
import type { Store } from "../store/store.ts";
import type { Entry, Table, Transaction } from "../store/table.ts";
import type { Verdict } from "./guards.ts";

// Far longer than any hook may take.
const KEEP_MS = 2 * MINUTE;
const PAGE = 500;

/** The steps of a call that have been committed, each with what it adds to the reply. */
export interface Steps {
  callsEnded?: true;
  reported?: { news?: Reply };
  leased?: true;
  tracked?: Verdict;
  denialRecorded?: true;
}

/** How a call keeps from doing a step twice. */
export interface Ticket {
  /** The steps that another process has done, and after which it does no more. Ask before the first commit. */
  takeOver(store: Store): Promise<Steps>;
  /** Commits with `tx` that a step is done. Throws if the call is no longer this process's to do. */
  note(tx: Transaction, step: Steps): Promise<void>;
}

interface StoredTicket {
  at: number;
  steps: Steps;
  takenOver?: true;
}

const TICKETS: Table<[id: string], StoredTicket> = { name: "hook_tickets" };

/** For a call that no other process has had, or will have. */
export const NO_TICKET: Ticket = { takeOver: () => Promise.resolve({}), note: () => Promise.resolve() };

/** The daemon's side of a ticket. It holds until `deadline`, so a daemon that wakes after the sweep does nothing. */
export function relayedTicket(id: string, deadline: number): Ticket {
  return {
    ...NO_TICKET,
    async note(tx, step): Promise<void> {
      const stored = await tx.get(TICKETS, [id]);
      if (stored?.takenOver || tx.now > deadline) throw new Error("its caller has stopped waiting");
      tx.set(TICKETS, [id], { at: tx.now, steps: { ...stored?.steps, ...step } });
    },
  };
}

/** The side of the `muxbus hook` that takes a call over. */
export function takenTicket(id: string): Ticket {
  return {
    ...NO_TICKET,
    takeOver: (store) =>
      store.transact(async (tx) => {
        const steps = (await tx.get(TICKETS, [id]))?.steps ?? {};
        tx.set(TICKETS, [id], { at: tx.now, steps, takenOver: true });
        return steps;
      }),
  };
}

/** Frees the tickets that no hook can still want. Returns whether any are left. */
export async function sweepTickets(store: Store): Promise<boolean> {
  let left = 0;
  for (let start: [string] | undefined = [""]; start;) {
    const page: Entry<[string], StoredTicket>[] = await store.read((reader) =>
      reader.list(TICKETS, { start, limit: PAGE })
    );
    const old = page.filter(({ value }) => Math.abs(store.now() - value.at) > KEEP_MS);
    if (old.length > 0) await store.transact((tx) => old.forEach(({ key }) => tx.delete(TICKETS, key)));
    left += page.length - old.length;
    start = page.length === PAGE ? [`${page.at(-1)!.key[0]}\0`] : undefined;
  }
  return left > 0;
}
