import { type Database, HEAD_KEY, type Row } from "./database.ts";

// Deno KV's own maximum.
const BATCH = 500;

/** A database in a file that Deno has opened. */
export function localDatabase(kv: Deno.Kv): Database {
  return {
    async get(key): Promise<Row | undefined> {
      const entry = await kv.get(key);
      return entry.versionstamp === null ? undefined : entry as Row;
    },
    list({ prefix, start, end, limit, reverse }): Promise<Row[]> {
      const selector = start && end ? { start, end } : start ? { prefix, start } : end ? { prefix, end } : { prefix };
      const entries = kv.list(selector, { limit, reverse, batchSize: Math.min(limit ?? BATCH, BATCH) });
      return Array.fromAsync(entries) as Promise<Row[]>;
    },
    async commit(versionstamp, writes): Promise<boolean> {
      const operation = kv.atomic().check({ key: HEAD_KEY, versionstamp });
      for (const { key, value } of writes) {
        if (value) operation.set(key, value);
        else operation.delete(key);
      }
      return (await operation.commit()).ok;
    },
  };
}
