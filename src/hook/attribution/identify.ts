import { newestHoldId } from "../../leases/lease_store.ts";
import { unlessAborted } from "../../platform/timers.ts";
import type { Store } from "../../store/store.ts";
import type { HookCall } from "../call.ts";
import { findHookAgent, type HookAgent, NEEDS_LOCATION } from "./hook_agent.ts";
import { findLocation, type HookLocation } from "./location.ts";

/** Finds the call's agent with no lock, so that a stalled writer cannot turn the guard off. */
export async function identify(store: Store, call: HookCall): Promise<HookAgent & { lastHold: number } | undefined> {
  const find = (location?: HookLocation): ReturnType<typeof findWith> => findWith(store, call, location);
  let found = await find();
  if (found === NEEDS_LOCATION) found = await find(await unlessAborted(findLocation(call.caller), call.caller.signal));
  return found === NEEDS_LOCATION ? undefined : found;
}

function findWith(
  store: Store,
  call: HookCall,
  location: HookLocation | undefined,
): Promise<HookAgent & { lastHold: number } | typeof NEEDS_LOCATION | undefined> {
  return store.read(async (reader) => {
    const found = await findHookAgent(reader, call, location);
    return typeof found === "object" ? { ...found, lastHold: newestHoldId(reader) } : found;
  });
}
