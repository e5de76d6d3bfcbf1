import { markGone } from "../../leases/gone.ts";
import { distinctLeases, type Leases, waitingFor } from "../../leases/lease.ts";
import { readLeases } from "../../leases/lease_store.ts";
import type { Context } from "../context.ts";
import type { Json } from "../threads/json.ts";
import { holdJson } from "./json.ts";

/** Who holds what, with each lease once, and who waits. */
export function leaseStatus({ store, env }: Context): Promise<Leases> {
  return store.read(async (reader) => {
    const { holds, queue } = await readLeases(reader, env);
    return { holds: await markGone(reader, distinctLeases(holds), env), queue };
  });
}

/** The status as `--json` shows it: each lease with those who wait for it. */
export function statusJson({ holds, queue }: Leases): Json[] {
  return holds.map((hold) => holdJson(hold, waitingFor(hold.resource, queue)));
}
