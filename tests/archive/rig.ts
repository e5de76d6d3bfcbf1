import { readPolicy } from "../../src/agents/registry/policy.ts";
import { exportBus } from "../../src/archive/export.ts";
import { importArchive } from "../../src/archive/import/import.ts";
import { parseArchive } from "../../src/archive/import/parse.ts";
import { Spool } from "../../src/archive/spool.ts";
import type { Store } from "../../src/store/store.ts";

const busOf = (store: Store) => ({ store, env: {}, policy: readPolicy({}) });

/** Bytes that arrive `step` at a time. */
export function source(data: string | Uint8Array, step = Infinity) {
  let rest = typeof data === "string" ? new TextEncoder().encode(data) : data;
  return {
    readSync(buffer: Uint8Array) {
      const part = rest.subarray(0, Math.min(step, buffer.length));
      buffer.set(part);
      rest = rest.subarray(part.length);
      return part.length || null;
    },
  };
}

/** Runs `body` with a spool. */
export async function spooled<T>(body: (spool: Spool) => T | Promise<T>): Promise<T> {
  const spool = new Spool();
  try {
    return await body(spool);
  } finally {
    spool.close();
  }
}

/** The export of a store. */
export function exported(store: Store): Promise<string> {
  return spooled(async (spool) => {
    await exportBus(busOf(store), spool);
    return [...spool.lines(), ""].join("\n");
  });
}

/** Imports a text. */
export function imported(store: Store, text: string) {
  return spooled((spool) => importArchive(busOf(store), parseArchive(source(text), "f", spool, store.now())));
}

/** The records of one type in an export. */
export function recordsOf(text: string, type: string) {
  return text.trim().split("\n").map((line) => JSON.parse(line)).filter((record) => record.type === type);
}

/** A log as bermuda prints it. Each entry is a seq, a time, a body and whatever differs from a note in `global`. */
export function bermudaLog(entries: [seq: number, at: number, body: string, rest?: object][]): string {
  const messages = entries.map(([Seq, at, Body, rest]) => ({
    Seq,
    Thread: "global",
    Kind: "note",
    By: { Name: "old", JobID: "", RunID: "", PID: "7" },
    Resource: "",
    Body,
    ExpiresAt: null,
    CreatedAt: new Date(at).toISOString().replace(/\.\d+/, ""),
    ...rest,
  }));
  return `${JSON.stringify(messages, null, 2)}\n`;
}

/** `store`, which runs `before` ahead of each transaction, with its number. */
export function watched(store: Store, before: (count: number) => unknown): Store {
  let count = 0;
  return {
    now: store.now,
    read: store.read.bind(store),
    transact: async (work) => (await before(++count), await store.transact(work)),
  } as Store;
}
