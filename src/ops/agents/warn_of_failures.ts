import type { Results } from "../../agents/api/methods.ts";
import { describeFailure } from "../../agents/status/state_style.ts";
import { SECOND } from "../../platform/duration.ts";
import type { Context } from "../context.ts";

/** Names each agent that ended a wait with a failure, since its state and the exit code are those of a success. */
export function warnOfFailures({ warn, store }: Context, waited: Results["wait"]): Results["wait"] {
  for (const { id, failure, message, resets_at } of waited.matched) {
    if (!failure) continue;
    const text = failure === "crash" ? undefined : message?.replace(/^error: /, "");
    warn(describeFailure({ id, failure, text, resetsAt: resets_at ? resets_at * SECOND : undefined }, store.now()));
  }
  return waited;
}
