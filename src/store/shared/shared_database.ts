// The field numbers are those of KV Connect's datapath.proto.

import { BusError } from "../../platform/errors.ts";
import { sleep } from "../../platform/timers.ts";
import { type Database, HEAD_KEY, type Row, type Span, type Write } from "../database.ts";
import { Outage, unconfirmed } from "../failures.ts";
import type { Key } from "../table.ts";
import { Connection } from "./connection.ts";
import { decodeKey, encodeKey } from "./keys.ts";
import { encodeMessage, type Field, joinBytes, type Message } from "./protobuf.ts";

const BATCH = 500;
const RECEIPT_MS = 60 * 60_000;
// Far less than a receipt's life, since the server ends that by its own clock.
const TRUST_RECEIPT_MS = RECEIPT_MS / 12;
const RESEND_MS = 100;
const [SET, DELETE] = [1, 2];
const AS_BYTES = 3;
const [APPLIED, CHECK_FAILED] = [1, 2];

/** A database on a KV Connect server. */
export class SharedDatabase implements Database {
  readonly #connection: Connection;
  readonly #where: string;

  constructor(url: string, token: string) {
    this.#connection = new Connection(url, token);
    this.#where = url;
  }

  /** Makes sure that the server is there and accepts the token. */
  open(): Promise<void> {
    return this.#connection.open();
  }

  async get(key: Key): Promise<Row | undefined> {
    const start = encodeKey(key);
    return (await this.#read(start, joinBytes([start, [0]]), 1))[0];
  }

  async list({ prefix, start, end, limit = Infinity, reverse }: Span): Promise<Row[]> {
    let from = start ? encodeKey(start) : joinBytes([encodeKey(prefix), [0]]);
    let before = end ? encodeKey(end) : joinBytes([encodeKey(prefix), [0xff]]);
    const rows: Row[] = [];
    while (rows.length < limit) {
      const batch = await this.#read(from, before, Math.min(limit - rows.length, BATCH), reverse);
      rows.push(...batch);
      if (batch.length < BATCH) break;
      const last = encodeKey(batch.at(-1)!.key);
      if (reverse) before = last;
      else from = joinBytes([last, [0]]);
    }
    return rows;
  }

  /**
   * With no reply, the same commit is sent again. Its check of the head lets at most one copy apply, however late. Once
   * the check fails no copy ever will, and the commit's receipt tells whether one did.
   */
  async commit(headVersion: string | null, writes: Write[], wanted: () => boolean): Promise<boolean> {
    const began = Date.now();
    const receipt = ["~receipt", crypto.randomUUID()];
    const version = Uint8Array.from(headVersion?.match(/../g) ?? [], (pair) => parseInt(pair, 16));
    const request = encodeMessage(
      [1, encodeMessage([1, encodeKey(HEAD_KEY)], [2, version])],
      ...writes.map((write) => mutation(write)),
      mutation({ key: receipt, value: new Uint8Array() }, began + RECEIPT_MS),
    );
    for (let inDoubt = false; wanted(); inDoubt = true) {
      let sent = false;
      try {
        if (await this.#apply(request)) return true;
        sent = true;
        if (await this.get(receipt)) return true;
        if (!inDoubt || Math.abs(Date.now() - began) < TRUST_RECEIPT_MS) return false;
        break;
      } catch (error) {
        if (!inDoubt && (sent || !(error instanceof Outage) || error.unsent)) throw error;
        if (error instanceof BusError) break;
      }
      await sleep(RESEND_MS);
    }
    throw unconfirmed(`the store in ${this.#where} did not confirm a commit`);
  }

  /** Writes one key with no check and no receipt. */
  async put(write: Write): Promise<void> {
    await this.#apply(encodeMessage(mutation(write)));
  }

  /** Passes on the head's value, now and after commits, until the watch breaks or `signal` aborts. */
  watchHead(onHead: (value: Uint8Array | undefined) => void, signal: AbortSignal): Promise<void> {
    return this.#connection.watch(encodeMessage([1, encodeMessage([1, encodeKey(HEAD_KEY)])]), (output) => {
      for (const key of output.messages(2)) if (key.number(1)) onHead(key.messages(2)[0]?.bytes(2));
    }, signal);
  }

  async #apply(request: Uint8Array<ArrayBuffer>): Promise<boolean> {
    const status = (await this.#connection.call("atomic_write", request)).number(1);
    if (status === APPLIED || status === CHECK_FAILED) return status === APPLIED;
    throw status === 0 ? new Outage("an empty reply") : this.#connection.readOnly();
  }

  async #read(start: Uint8Array, end: Uint8Array, limit: number, reverse?: boolean): Promise<Row[]> {
    const range = encodeMessage([1, start], [2, end], [3, limit], [4, reverse ? 1 : 0]);
    const reply = await this.#connection.call("snapshot_read", encodeMessage([1, range]));
    const [[found], isStronglyConsistent] = [reply.messages(1), reply.number(4)];
    if (found && isStronglyConsistent) return found.messages(1).map(rowOf);
    // The endpoint has become a replica, whose rows may be old. The server's greeting names the present one.
    this.#connection.forgetSession();
    throw new Outage(found ? "its reads may be out of date" : "it takes no reads");
  }
}

function mutation({ key, value }: Write, expiresAt?: number): Field {
  const stored = value && encodeMessage([1, value], [2, AS_BYTES]);
  return [2, encodeMessage([1, encodeKey(key)], [2, stored], [3, value ? SET : DELETE], [4, expiresAt])];
}

function rowOf(entry: Message): Row {
  return {
    key: decodeKey(entry.bytes(1)),
    value: entry.number(3) === AS_BYTES ? entry.bytes(2) : undefined,
    versionstamp: Array.from(entry.bytes(4), (byte) => byte.toString(16).padStart(2, "0")).join(""),
  };
}
