import type { Key } from "./table.ts";

/** The one key that every transaction checks and rewrites. That makes range reads as safe as single ones. */
export const HEAD_KEY: Key = ["head"];

/** A stored value. A later commit gives a version that sorts later. */
export interface Row {
  key: Key;
  value: unknown;
  versionstamp: string;
}

/** The keys that begin with `prefix` and have more parts, from `start` and before `end`. */
export interface Span {
  prefix: Key;
  start?: Key;
  end?: Key;
  limit?: number;
  reverse?: boolean;
}

/** A key's new value, or with none, its removal. */
export interface Write {
  key: Key;
  value?: Uint8Array;
}

/** What the store asks of Deno KV, in a file or on a server. */
export interface Database {
  get(key: Key): Promise<Row | undefined>;
  list(span: Span): Promise<Row[]>;
  /** Applies all the writes once if the head still has that version, else none. It stops trying once not `wanted`. */
  commit(headVersion: string | null, writes: Write[], wanted: () => boolean): Promise<boolean>;
}
