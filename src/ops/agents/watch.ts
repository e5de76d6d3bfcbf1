import type { Subscription } from "../../agents/api/params.ts";
import { recordMeantBy } from "../../agents/control/target.ts";
import type { RegistryEvent } from "../../agents/waits/events.ts";
import type { Context } from "../context.ts";
import { withAgents } from "./connect.ts";

/** Which changes to watch. */
export interface WatchInput extends Subscription {
  /** Takes each change. What it throws ends the watch. */
  onEvent(event: RegistryEvent): void;
}

/** Passes on each change from now on, until the caller gives up or a named daemon goes away. */
export function watchAgents(context: Context, { onEvent, ...filter }: WatchInput): Promise<void> {
  const { signal } = context.caller;
  return withAgents(context, async (api) => {
    await api.watch({ ...filter, id: filter.id && await recordMeantBy(api, filter.id) }, onEvent, signal);
  });
}
