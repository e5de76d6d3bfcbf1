import { setTimeout as sleep } from "node:timers/promises";
import { isAlive, signalIfAlive } from "../../tests/support/process.ts";
import type { Arena } from "./arena.ts";
import type { Dice } from "./dice.ts";

const WATCH_MS = 50;

interface Victim {
  name: string;
  signal(signal: Deno.Signal): void;
  /** Whether it died of a SIGKILL, and did not end by itself just before. */
  wasKilled(): Promise<boolean>;
}

/** Waits a moment, then kills a client or the daemon. */
export async function killOne(arena: Arena, dice: Dice): Promise<void> {
  await sleep(dice.between(50, 700));
  const victim = chooseVictim(arena, dice);
  if (!victim) return;
  const at = Date.now();
  victim.signal("SIGKILL");
  // Not awaited: the command of a killed wrapper runs on.
  void victim.wasKilled().then((hit) => hit && arena.record({ type: "kill", victim: victim.name, at }));
}

/** Waits a moment, then stops a client or the daemon and resumes it. Some stops outlast a short lease. */
export async function stopOne(arena: Arena, dice: Dice): Promise<void> {
  await sleep(dice.between(200, 1200));
  const length = dice.chance(15) ? dice.between(700, 1500) : dice.between(10, 300);
  const victim = chooseVictim(arena, dice);
  if (!victim) return;
  const start = Date.now();
  victim.signal("SIGSTOP");
  await (victim.name === "daemon" ? watchStoppedDaemon(arena, length) : sleep(length));
  victim.signal("SIGCONT");
  arena.record({ type: "stop", victim: victim.name, start, end: Date.now() });
}

/** Waits while the daemon is stopped. A hook kills one that is stopped inside a commit, which is a kill like any other. */
export async function watchStoppedDaemon(arena: Arena, ms: number): Promise<void> {
  const [pid, end] = [arena.sandbox.daemonPid(), Date.now() + ms];
  for (let at = Date.now(); pid !== undefined && at < end; at = Date.now()) {
    await sleep(Math.min(WATCH_MS, end - at));
    if (!isAlive(pid)) return arena.record({ type: "kill", victim: "daemon", at });
  }
}

function chooseVictim({ sandbox, clients }: Arena, dice: Dice): Victim | undefined {
  const [wantsDaemon, group] = [dice.chance(10), dice.chance(50)];
  const pid = wantsDaemon ? sandbox.daemonPid() : undefined;
  if (pid !== undefined) {
    return {
      name: "daemon",
      signal: (signal) => sandbox.daemonPid() === pid && signalIfAlive(pid, signal),
      wasKilled: () => Promise.resolve(true),
    };
  }
  // The verb first, or those that wait long would draw nearly every fault.
  const living = [...clients].filter((client) => client.running && !client.kill);
  const byVerb = [...Map.groupBy(living, ({ args }) => args[0] === "thread" ? args[1]! : args[0]!)];
  if (byVerb.length === 0) return undefined;
  const [name, candidates] = dice.pick(byVerb);
  const client = dice.pick(candidates);
  return {
    name,
    signal: (signal) => client.signal(signal, group),
    wasKilled: async () => (await client.ended).killedAt !== undefined,
  };
}
