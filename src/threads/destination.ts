import { type Env, setting } from "../platform/env.ts";
import type { Reader, Transaction } from "../store/table.ts";
import { requireOpenThread, requireThread } from "./catalog.ts";
import { checkThreadId, GLOBAL, type Thread } from "./thread.ts";

/** Which thread a command means. */
export interface Destination {
  id: string;
}

/** The thread that `--thread` or the environment names, else `global`. */
export function findDestination(env: Env, flag: string | undefined): Promise<Destination> {
  return Promise.resolve({ id: checkThreadId(flag?.trim() || (setting(env, "THREAD", "BERMUDA") ?? GLOBAL)) });
}

/** The thread to read. */
export function threadToRead(reader: Reader, destination: Destination): Promise<Thread> {
  return requireThread(reader, destination.id);
}

/** The thread to write to. */
export function threadToWrite(tx: Transaction, destination: Destination): Promise<Thread> {
  return requireOpenThread(tx, destination.id);
}
