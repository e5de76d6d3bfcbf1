import { formatIdentity, type Identity, sameHolder } from "../agents/identity/identity.ts";
import { formatDuration, MINUTE, SECOND } from "../platform/duration.ts";
import { BusError } from "../platform/errors.ts";
import { formatClockSeconds } from "../platform/local_time.ts";
import { quotedName } from "../platform/quoting.ts";
import { collapse, firstChars, oneLine, shellQuote } from "../platform/text.ts";
import type { Wait } from "./deadlock.ts";
import type { Ending } from "./ending.ts";
import { distinctLeases, type Hold } from "./lease.ts";
import type { Refused } from "./rules.ts";

/** The most characters of a `--why` that are quoted to somebody else. */
export const MAX_REASON: number = 300;

/** Time that has passed, in whole seconds at the finest: `0s`, `45s`, `5m`. */
export function describeElapsed(ms: number): string {
  return formatDuration(Math.floor(ms / SECOND) * SECOND);
}

/** Time that is allowed, rounded up so that what still runs never shows as `0s`. */
export function describeAllowance(ms: number): string {
  return formatDuration(Math.ceil(ms / SECOND) * SECOND);
}

/** `in 20m`, `while in use`, `while alive`, `no expiry` or `no expiry, holder gone`. */
export function describeExpiry({ expiresAt, tie, gone, rule }: Hold, now: number): string {
  if (expiresAt === undefined && rule) return "while in use";
  if (expiresAt === undefined) return tie ? "while alive" : gone ? "no expiry, holder gone" : "no expiry";
  return `in ${describeAllowance(Math.max(expiresAt - now, 1))}`;
}

/** {@link describeExpiry} where no heading explains it: `expires in 20m`. */
export function describeTerm(hold: Hold, now: number): string {
  return `${hold.expiresAt === undefined ? "" : "expires "}${describeExpiry(hold, now)}`;
}

/** A holder as others are told of it, with any part quoted that could pass for the words around it. */
export function describeHolder({ name, run, pid, host, job }: Identity): string {
  const [shownRun, shownPid, shownHost] = [run, pid, host].map((part) => part ? quotedName(part) : "");
  return formatIdentity({ name: quotedName(name), job, run: shownRun!, pid: shownPid!, host: shownHost });
}

/** `ada#5095 since 14:02:11 (expires in 18m): signup flow`. */
export function describeHold(hold: Hold, now: number): string {
  const why = hold.why ? `: ${firstChars(collapse(hold.why), MAX_REASON)}` : "";
  return `${describeHolder(hold.holder)} since ${formatClockSeconds(hold.since)} (${describeTerm(hold, now)})${why}`;
}

/** What an agent that is denied can do about a lease whose holder is gone. */
export function adviceOnGone(hold: Hold): string {
  return `Nobody is left to release it. Check what was left half done, then: ${oneLine(breakCommand(hold))}`;
}

function breakCommand({ resource, slot, slots }: Hold): string {
  return `muxbus thread break ${shellQuote(resource)}${slots > 1 ? ` --slot ${slot}` : ""} --why 'its holder is gone'`;
}

/** What is in the way of a claim. */
export function describeRefusal({ resource, holds, ahead }: Refused, now: number): string {
  const [first] = ahead;
  const queue = first && `${describeHolder(first.holder)}${ahead.length > 1 ? ` and ${ahead.length - 1} more` : ""}`;
  if (holds.length === 0) return `${resource} goes first to ${queue}, who asked earlier`;
  const holders = distinctLeases(holds).map((hold) =>
    `${hold.resource === resource ? "" : `as ${quotedName(hold.resource)} `}by ${describeHold(hold, now)}`
  );
  return `${resource} is held ${holders.join(", and ")}${queue ? `, with ${queue} waiting` : ""}`;
}

/** `you would wait for b, held by bob#2, who waits for a, held by you`. */
export function describeCycle(cycle: Wait[]): string {
  const waits = cycle.map(({ resource, hold }, index) => {
    const as = hold.resource === resource ? "" : ` as ${quotedName(hold.resource)}`;
    const own = hold.run ? "the `thread with` around you" : "you";
    return `${quotedName(resource)}, held${as} by ${index === cycle.length - 1 ? own : describeHolder(hold.holder)}`;
  });
  return `you would wait for ${waits.join(", who waits for ")}`;
}

/** What the claimant that would close a cycle can do instead. */
export function wayOutOf(cycle: Wait[]): string {
  const { resource, run } = cycle.at(-1)!.hold;
  return `${run ? "end the `thread with` on" : "release"} ${
    quotedName(resource)
  } first, then claim all that you need at once`;
}

/** The refusal of a claim that would close a cycle of waiters. */
export function deadlockError(cycle: Wait[]): BusError {
  return new BusError("deadlock", `deadlock: ${describeCycle(cycle)}`, {
    hint: wayOutOf(cycle),
    details: {
      resource: cycle[0]!.resource,
      cycle: cycle.map(({ waiter, resource, hold }) => ({
        waiter: formatIdentity(waiter.holder),
        resource,
        holder: formatIdentity(hold.holder),
        held: hold.resource,
      })),
    },
  });
}

/** A refusal as an error, for a claimant that has waited `waited` milliseconds. A wait would close any `cycle`. */
export function claimError(
  refused: Refused & { cycle?: Wait[] },
  claimant: Identity,
  waited: number,
  now: number,
): BusError {
  const [hold] = refused.holds;
  const left = hold?.expiresAt === undefined ? "10m" : formatDuration(Math.max(hold.expiresAt - now, MINUTE));
  // Panes of two servers print alike, so the claimant would seem to be refused its own lease.
  const isLookalike = refused.holds.some(({ holder }) =>
    formatIdentity(holder) === formatIdentity(claimant) && !sameHolder(claimant, holder)
  );
  const whose = isLookalike ? "; that is your name in a pane of another server, or from before a restart" : "";
  const advice = refused.cycle
    ? `waiting would be a deadlock (${describeCycle(refused.cycle)}), so ${wayOutOf(refused.cycle)}`
    : waited > 0
    ? `gave up after ${describeAllowance(waited)}`
    : `use --wait ${left} to queue`;
  const gone = refused.holds.find((held) => held.gone);
  const breaking = gone && `nobody is left to release it, so check what it left behind and run ${breakCommand(gone)}`;
  return new BusError(waited > 0 ? "wait_expired" : "held", describeRefusal(refused, now) + whose, {
    hint: breaking ? (waited > 0 ? `${advice}; ${breaking}` : breaking) : advice,
    details: {
      resource: refused.resource,
      holders: distinctLeases(refused.holds).map((held) => formatIdentity(held.holder)),
      ...(gone && { holder_gone: true }),
      ...(refused.cycle && { would_deadlock: true }),
    },
  });
}

/** What became of a hold, to follow "the lease". */
export function describeLoss(loss: Ending): string {
  const at = formatClockSeconds(loss.at);
  if (loss.how === "broken") return `was broken at ${at} by ${describeHolder(loss.by)} (${loss.why})`;
  return loss.how === "lapsed" ? `lapsed at ${at}` : `ended at ${at} with the death of its holder`;
}
