import { type Claim, entriesOf, type Entry, type Finding, type Message } from "./history.ts";

// A place in the queue lasts this long even if its waiter is stopped at once.
const PLACE_LASTS_MS = 15_000;

/** Finds two holders of one slot at one time, by what the holders saw and by what the thread says. */
export function checkHolders(history: Entry[]): Finding {
  const findings = [holdersAsSeen(history), holdersAsLogged(history)];
  return {
    judged: Object.assign({}, ...findings.map(({ judged }) => judged)),
    violations: findings.flatMap(({ violations }) => violations),
  };
}

function holdersAsSeen(history: Entry[]): Finding {
  const logged = loggedGrants(history);
  const violations: string[] = [];
  const holds = entriesOf(history, "claim").flatMap(({ name, resources, capacity, start, ttl, grant }) => {
    if (!grant) return [];
    if (grant.slots.some((slot) => !(slot >= 1 && slot <= capacity))) {
      violations.push(`${name} got slot ${grant.slots} of ${capacity}`);
    }
    // Past its earliest possible expiry, a holder may rightly have been replaced.
    const safeUntil = grant.lasted ? Infinity : Math.max(start + ttl, logged.get(name)?.expiresAt ?? 0);
    const [from, until] = [grant.seenAt, Math.min(grant.usedUntil, safeUntil)];
    return resources.map((resource, index) => ({ name, seat: `${resource}[${grant.slots[index]}]`, from, until }));
  }).filter(({ from, until }) => from < until).sort((a, b) => a.from - b.from);
  const latest = new Map<string, typeof holds[number]>();
  let judged = 0;
  for (const hold of holds) {
    const before = latest.get(hold.seat);
    if (before) judged++;
    if (before && hold.from < before.until) {
      violations.push(`${before.name} and ${hold.name} both held ${hold.seat} at ${hold.from}`);
    }
    if (!before || hold.until > before.until) latest.set(hold.seat, hold);
  }
  return { judged: { "holds as seen": judged }, violations };
}

/** A release is written only for a live lease, so its holder had the resource from its claim until then. */
function holdersAsLogged(history: Entry[]): Finding {
  const capacities = new Map(entriesOf(history, "claim").map(({ name, capacity }) => [name, capacity]));
  const messages = entriesOf(history, "message").sort((a, b) => a.seq - b.seq);
  const released = new Set(messages.filter(({ kind }) => kind === "release").map((m) => `${m.by} ${m.resource}`));
  const holders = new Map<string, Set<string>>();
  const violations: string[] = [];
  let judged = 0;
  for (const { kind, by, resource, seq } of messages) {
    const present = holders.get(resource) ?? new Set();
    holders.set(resource, present);
    if (kind === "release") present.delete(by);
    if (kind !== "claim") continue;
    if (present.size >= (capacities.get(by) ?? Infinity)) {
      violations.push(`message ${seq} grants ${resource} to ${by} while it is held by ${[...present].join(" and ")}`);
    }
    if (!released.has(`${by} ${resource}`)) continue;
    present.add(by);
    judged++;
  }
  return { judged: { "holds as logged": judged }, violations };
}

/** Finds a token that is no higher than one granted before it, in the thread's order or by the clock. */
export function checkTokens(history: Entry[]): Finding {
  const logged = loggedGrants(history);
  const grants = entriesOf(history, "claim")
    .flatMap(({ name, start, grant }) => grant ? [{ ...grant, name, start, seq: logged.get(name)?.seq }] : []);
  const violations = new Map<string, string>();
  const compare = (earlier: typeof grants[number] | undefined, later: typeof grants[number]): void => {
    if (!earlier || later.token > earlier.token) return;
    violations.set(later.name, `${later.name} got token ${later.token} after ${earlier.name} got ${earlier.token}`);
  };
  const inThread = grants.filter(({ seq }) => seq !== undefined).sort((a, b) => a.seq! - b.seq!);
  inThread.forEach((grant, index) => compare(inThread[index - 1], grant));
  const seen = grants.toSorted((a, b) => a.seenAt - b.seenAt);
  let [next, highest] = [0, undefined as typeof grants[number] | undefined];
  for (const grant of grants.toSorted((a, b) => a.start - b.start)) {
    for (; next < seen.length && seen[next]!.seenAt < grant.start; next++) {
      if (!highest || seen[next]!.token > highest.token) highest = seen[next];
    }
    compare(highest, grant);
  }
  return { judged: { tokens: Math.max(inThread.length - 1, 0) }, violations: [...violations.values()] };
}

/** Finds a claim that began after another had its place in the queue, and was served while that place still stood. */
export function checkQueue(history: Entry[]): Finding {
  const logged = loggedGrants(history);
  const claims = entriesOf(history, "claim");
  const violations: string[] = [];
  let judged = 0;
  for (const waiter of claims) {
    const { queuedAt } = waiter;
    if (queuedAt === undefined) continue;
    const ownTurn = logged.get(waiter.name)?.seq;
    for (const rival of claims) {
      if (rival.start <= queuedAt || rival.start >= (waiter.grant?.seenAt ?? waiter.end)) continue;
      const turn = logged.get(rival.name)?.seq;
      if (turn === undefined || !rival.resources.some((resource) => waiter.resources.includes(resource))) continue;
      const wasFirst = ownTurn !== undefined && ownTurn < turn;
      if (!wasFirst && (rival.grant?.seenAt ?? rival.end) >= placeStoodUntil(waiter, ownTurn !== undefined)) continue;
      judged++;
      if (!wasFirst) violations.push(`${rival.name} was served before ${waiter.name}, who had queued before it began`);
    }
  }
  return { judged: { "turns in the queue": judged }, violations };
}

function placeStoodUntil({ start, wait, killedAt = Infinity, gaveUp }: Claim, served: boolean): number {
  // One that failed in any other way left the queue at an unknown time.
  if (!served && !gaveUp && killedAt === Infinity) return -Infinity;
  return Math.min(start + PLACE_LASTS_MS, served ? Infinity : Math.min(start + wait, killedAt));
}

/** The first claim message of each name. */
function loggedGrants(history: Entry[]): Map<string, Message> {
  const claims = entriesOf(history, "message").filter(({ kind }) => kind === "claim");
  return new Map(claims.sort((a, b) => b.seq - a.seq).map((message) => [message.by, message]));
}
