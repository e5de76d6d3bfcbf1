// The guards of a call, in order. The first denial stands, and a denied call keeps no lease.
//
// | Guard                      | With no lock | Once the event is on record                  |
// | -------------------------- | ------------ | -------------------------------------------- |
// | the claims on edited files | judges       |                                              |
// | the `[[lease]]` rules      | judges       | judges again, and takes the leases           |
// | the file record            | judges       | commits, and judges again if it has changed  |
import type { Outcome } from "../files/track.ts";
import type { Payload } from "../harnesses/harness.ts";
import type { Conflict } from "../leases/paths/guard.ts";
import type { Store } from "../store/store.ts";
import type { Transaction } from "../store/table.ts";
import { type HookCall, siteOf } from "./call.ts";
import { type Denial, wantedFiles } from "./denial.ts";
import { guardEdit } from "./edit_guard.ts";
import { prepareFiles } from "./files.ts";
import { endCall } from "./leases/end_calls.ts";
import { applyRules } from "./leases/rules.ts";
import { unlessStalled } from "./stall.ts";
import type { Steps } from "./ticket.ts";

/** What the guards make of an event. A denial comes with no notice. */
export interface Verdict {
  denial?: Denial;
  notice?: string;
}

/** The denial that holds even if nothing can be written, and the step that gives the last word, less what is `done`. */
export interface Guarded extends Pick<Verdict, "denial"> {
  commit(done: Steps): Promise<Verdict>;
  /** Does that step in the transaction that records the event, if it can, which spares a commit. */
  join?(tx: Transaction): Steps;
}

/** Puts an event before the guards. What goes wrong with the rules or the file record only goes to `warned`. */
export async function guardCall(
  store: Store,
  call: HookCall,
  { payload, warned }: { payload: Payload; warned(error: unknown): undefined },
): Promise<Guarded> {
  const settled = (denial: Denial | undefined): Guarded => ({ denial, commit: () => Promise.resolve({ denial }) });
  const claimed = await guardEdit(store, call);
  const site = claimed ? undefined : siteOf(call);
  if (!site) return settled(claimed);
  const ruling = await applyRules(store, call, site, payload).catch(warned);
  if (ruling?.denial) return settled(ruling.denial);
  const met: Conflict[] = [];
  const files = await prepareFiles(store, call, site, met).catch(warned);
  const denialOf = (text: string | undefined): Denial | undefined =>
    text ? { text, wanted: wantedFiles(met) } : undefined;
  const denial = denialOf(files?.result.denial);
  const write = <T>(target: Store, work: (store: Store) => Promise<T>): Promise<T | undefined> =>
    unlessStalled(target, (stalled) => work(target.withSignal(stalled))).catch(warned);

  const verdictOf = ({ denial, notice }: Outcome): Verdict => ({ denial: denialOf(denial), notice });
  const note = (tx: Transaction, outcome: Outcome): Promise<void> =>
    call.ticket.note(tx, { tracked: verdictOf(outcome) });
  const track = async (store: Store): Promise<Verdict | undefined> =>
    files && verdictOf(await files.commit(store, note));

  const commit = async (done: Steps): Promise<Verdict> => {
    const overtaken = ruling && !denial && !done.leased ? await write(store, ruling.take) : undefined;
    if (overtaken) return { denial: overtaken };
    const outcome = done.tracked ?? (files && await write(store.local(), track));
    // The second look may lift a denial, but a call that rules apply to has no lease then.
    if (!outcome || (denial && ruling)) return { denial };
    if (outcome.denial && ruling && !done.callsEnded) await write(store, (store) => endCall(store, call));
    return outcome;
  };
  // A rule's lease must be taken in between, and the file record stays on this machine.
  if (!files || ruling || store.local() !== store) return { denial, commit };
  return { denial, commit, join: (tx) => files.join(tx) ? { tracked: verdictOf(files.result) } : {} };
}
