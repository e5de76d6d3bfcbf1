// What a waiter watches, so that it need not decide its claim again at every change on the bus.
//
// | The claim is refused for…       | It cannot be granted before…                                              |
// | ------------------------------- | ------------------------------------------------------------------------- |
// | holds, and shares with nobody   | each has ended, so any one will do to watch                               |
// | holds that fill its slots       | one of them has ended                                                     |
// | earlier queue entries alone     | each has left, or a newer entry has made them wait for the claimant       |
import type { Env } from "../platform/env.ts";
import type { Reader, Topic } from "../store/table.ts";
import { bellOf } from "./bells.ts";
import type { Hold, QueueEntry } from "./lease.ts";
import { rereadHolds, rereadQueueEntry } from "./lease_store.ts";
import type { Refused } from "./rules.ts";

/** What keeps a claim waiting for as long as it stays. */
export interface Obstacle {
  /** Rings when it may have gone. */
  bell: Topic;
  holds: Hold[];
  entry?: QueueEntry;
  /** The newest ticket when the claim was refused. */
  lastTicket: number;
}

/** The obstacle of a refused claim. One that rings the `current` bell is preferred, since a new bell takes a watcher. */
export function obstacleOf(
  { resource, holds, ahead }: Refused,
  { slots, lastTicket, current = bellOf(resource) }: { slots: number; lastTicket: number; current?: Topic },
): Obstacle {
  if (holds.length === 0) {
    const entry = ahead.at(-1)!;
    const bells = entry.resources.map(bellOf);
    return { bell: bells.includes(current) ? current : bells[0]!, holds, entry, lastTicket };
  }
  const watched = slots > 1 ? holds : [holds.find((hold) => bellOf(hold.resource) === current) ?? holds[0]!];
  const [bell, ...others] = new Set(watched.map((hold) => bellOf(hold.resource)));
  return { bell: others.length > 0 ? "leases" : bell!, holds: watched, lastTicket };
}

/** The obstacle as it is now, or undefined if it may have gone. This reads only its own keys. */
export async function stillStanding(reader: Reader, obstacle: Obstacle, env: Env): Promise<Obstacle | undefined> {
  if (obstacle.entry) {
    if (reader.counter("ticket") !== obstacle.lastTicket) return undefined;
    const entry = await rereadQueueEntry(reader, obstacle.entry, env);
    return entry && { ...obstacle, entry };
  }
  const holds = await rereadHolds(reader, obstacle.holds, env);
  return holds.length === obstacle.holds.length ? { ...obstacle, holds } : undefined;
}
