import { BusError, describeError } from "../platform/errors.ts";

/** A server gave no usable answer. */
export class Outage extends Error {
  /** The request is known to have had no effect. */
  readonly unsent: boolean;

  constructor(cause: string, { unsent }: { unsent: boolean } = { unsent: false }) {
    super(cause);
    this.unsent = unsent;
  }
}

/** Whether trying again may help: another process was using SQLite's file, or the server is away. */
export function isContention(error: unknown): boolean {
  return error instanceof Outage || !(error instanceof BusError) &&
      /database (table )?is locked|database is busy|locking protocol/i.test(String(error));
}

/** The refusal of a store whose content cannot be trusted. */
export function damaged(where: string, cause: string): BusError {
  return new BusError("store_damaged", `the store in ${where} is damaged (${cause}) and was left untouched`, {
    hint: "move that directory aside to start afresh",
  });
}

/** The refusal of a Deno that was started without its key-value store. */
export function noKv(): BusError {
  return new BusError("store_unavailable", "Deno runs muxbus without the flag --unstable-kv, which the store needs", {
    hint: "install it with `deno install -g -A -f --config deno.json --name muxbus main.ts`",
  });
}

/** The refusal of a commit that exceeds Deno KV's limits. */
export function commitTooLarge(): BusError {
  return new BusError("too_large", "this change is too large for one commit, which holds 800 KiB and 1,000 keys", {
    hint: "split it or shorten it",
  });
}

/** The end of a commit whose outcome could not be learnt. */
export function unconfirmed(cause: string): BusError {
  return new BusError("store_unconfirmed", `${cause}, and the change may or may not be stored`, {
    hint: "look before you repeat it",
  });
}

/** Any failure of the storage layer, in words for the user. */
export function explainFailure(error: unknown, where: string): unknown {
  if (error instanceof BusError || isContention(error)) return error;
  const cause = describeError(error).replace(/: (open|mkdir|stat|writefile) '.*/, "");
  if (/too large|too many mutations/i.test(cause)) return commitTooLarge();
  if (/disk is full|no space left|quota/i.test(cause)) {
    return new BusError("store_full", `the disk that holds ${where} is full`, {
      hint: "free some space and try again",
    });
  }
  // SQLite says no more than this when the journal's index finds no room.
  if (/disk I\/O error/i.test(cause)) {
    return new BusError("store_unavailable", `the disk that holds ${where} is full or failing`, {
      hint: "free some space and try again",
    });
  }
  if (/not a database|malformed|corrupt|no such table/i.test(cause)) return damaged(where, cause);
  if (/read-?only|permission denied|not permitted/i.test(cause)) {
    return new BusError("store_read_only", `cannot write to the store in ${where} (${cause})`, {
      hint: "check its permissions, or let the sandbox write there",
    });
  }
  return new BusError("store_unavailable", `cannot use the store in ${where} (${cause})`, {
    hint: "check that it is a writable directory on a disk with free space",
  });
}
