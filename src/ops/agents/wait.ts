import type { Results } from "../../agents/api/methods.ts";
import { recordMeantBy } from "../../agents/control/target.ts";
import { BusError } from "../../platform/errors.ts";
import type { Context } from "../context.ts";
import { withAgents } from "./connect.ts";
import { idsIn, ownIds } from "./id_list.ts";

/** Which agents to wait for, and in which states. */
export interface WaitInput {
  /** Their ids, between commas. */
  ids: string;
  /** Also every agent whose id starts with this. */
  prefix?: string;
  states: string[];
  /** Each must get there, though not all at once. `prefix` then leaves out the caller and those that were stopped. */
  all?: boolean;
  /** Only a report made after the wait began counts. */
  edge?: boolean;
  /** Absent or 0 for none. */
  timeoutMs?: number;
  /** Ends the wait with its reason. */
  signal?: AbortSignal;
}

/** Waits until the agents have one of the states, however briefly. Throws `timeout` or `gone`. */
export function waitForAgents(context: Context, input: WaitInput): Promise<Results["wait"]> {
  const { prefix, states, all, edge, timeoutMs, signal } = input;
  return withAgents(context, async (api) => {
    const ids: string[] = [];
    for (const id of await idsIn(context, api, input.ids)) ids.push(await recordMeantBy(api, id));
    if (ids.length === 0 && !prefix) {
      throw new BusError("invalid_params", "no agent to wait for", { hint: "pass --id or --prefix" });
    }
    if (states.length === 0) {
      throw new BusError("invalid_params", "nothing to wait for", { hint: "pass --state or --match" });
    }
    // A lead that waits for its workers is working, and would wait for itself.
    const except = prefix && all ? await ownIds(context, api) : undefined;
    return await api.wait({ ids, prefix, except, states, all, edge, timeout_ms: timeoutMs }, signal);
  });
}
