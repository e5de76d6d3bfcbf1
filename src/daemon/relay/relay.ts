import { basename, dirname } from "node:path";
import { RELAY_WAIT_MS, relayPointer } from "../../client/relay.ts";
import { SECOND } from "../../platform/duration.ts";
import { describeError } from "../../platform/errors.ts";
import { readTextIfPresent, removeIfPresent } from "../../platform/files.ts";
import { after, sleep } from "../../platform/timers.ts";
import type { Log } from "../log.ts";
import type { DaemonContext } from "../socket/client.ts";
import { answerHook } from "./answer.ts";
import { Fifos } from "./fifos.ts";

// Longer than a hook keeps its slot.
const CHECK_MS = 5 * SECOND;
const LEAST_PAUSE_MS = 250;

/** How to run the relay. */
export interface RelayOptions {
  log: Log;
  /** False once the daemon is about to stop, when its home may have been removed on purpose. */
  isWanted(): boolean;
  /** Stops it, and removes its files at once. */
  signal: AbortSignal;
}

/** Keeps the pointer at a set of FIFOs in good order, through which hooks reach the daemon. It never rejects. */
export async function runRelay(daemon: DaemonContext, { log, isWanted, signal }: RelayOptions): Promise<void> {
  const pointer = relayPointer(daemon.env);
  if (!pointer) return;
  let current: Fifos | undefined;
  let woken = new AbortController();
  const lineFor = ({ directory }: Fifos): string => `${directory.slice(pointer.length + 1)}\n`;
  const renew = async (): Promise<void> => {
    const fresh = await Fifos.open(`${pointer}-${crypto.randomUUID().slice(0, 8)}`, daemon.env, {
      answer: (call) => answerHook(daemon, call),
      onLate: () => woken.abort(),
    });
    try {
      signal.throwIfAborted();
      Deno.writeTextFileSync(pointer, lineFor(fresh), { mode: 0o600 });
    } catch (error) {
      // A full disk fails every try, and each set holds a file open for each slot.
      fresh.close();
      throw error;
    }
    const old = current;
    current = fresh;
    // Its last callers are still answered.
    if (old) after(RELAY_WAIT_MS + SECOND, () => old.close());
    else removeSets(pointer, current);
  };
  const isDue = (isOnTime: boolean): boolean => {
    const line = readTextIfPresent(pointer);
    // Another daemon of this bus may have taken the pointer.
    return !current || !line || (isOnTime && line === lineFor(current) && current.isOutOfOrder());
  };
  signal.addEventListener("abort", () => {
    woken.abort();
    try {
      if (current && readTextIfPresent(pointer) === lineFor(current)) removeRelay(pointer);
    } catch {
      // A hook finds that nobody is there.
    }
  });
  let lastFailure: string | undefined;
  while (!signal.aborted) {
    const isOnTime = !woken.signal.aborted;
    woken = new AbortController();
    try {
      if (isWanted() && isDue(isOnTime)) await renew();
      lastFailure = undefined;
    } catch (error) {
      const failure = describeError(error);
      if (failure !== lastFailure && !signal.aborted) log(`hooks cannot reach the daemon: ${failure}`);
      lastFailure = failure;
    }
    await sleep(LEAST_PAUSE_MS, signal);
    await sleep(CHECK_MS, woken.signal);
  }
}

/** Removes every set of FIFOs but the one to `keep`. */
function removeSets(pointer: string, keep?: Fifos): void {
  for (const { name } of [...Deno.readDirSync(dirname(pointer))]) {
    const path = `${dirname(pointer)}/${name}`;
    const isSet = name.startsWith(basename(pointer)) && /-[\da-f]{8}$/.test(name);
    if (isSet && path !== keep?.directory) Deno.removeSync(path, { recursive: true });
  }
}

/** Removes the pointer, the sets, and the folders of muxbus's that this leaves empty. It throws at the first that is not. */
function removeRelay(pointer: string): void {
  removeIfPresent(pointer);
  removeSets(pointer);
  for (let folder = dirname(pointer); folder.includes("/.cache/muxbus"); folder = dirname(folder)) {
    Deno.removeSync(folder);
  }
}
