import type { TurnResult } from "../../agents/answers/result.ts";
import { MAX_ANSWER } from "../../agents/answers/texts.ts";
import { recordMeantBy, type TargetName } from "../../agents/control/target.ts";
import { BusError } from "../../platform/errors.ts";
import { formatDateTime } from "../../platform/local_time.ts";
import type { Context } from "../context.ts";
import { withAgents } from "./connect.ts";

/** The result of an agent's last finished turn, failed or not. Throws `not_found` or `no_answer`. */
export function lastResult(context: Context, { id, agentOnly }: TargetName): Promise<{ type: "result" } & TurnResult> {
  return withAgents(context, async (api) => {
    const result = await api.call("agent.result", { id: agentOnly ? id : await recordMeantBy(api, id) });
    if (result.outdated) {
      const when = formatDateTime(result.finished * 1000);
      context.warn(`${id} has begun anew since; this is the turn that it finished at ${when}`);
    }
    warnOfText(context, result);
    return result;
  });
}

/** Says so if a result's text is not the whole answer. */
export function warnOfText({ warn }: Context, { truncated, bytes }: TurnResult): void {
  if (truncated) warn(`the answer has ${bytes} bytes, and only the first ${MAX_ANSWER} (1 MiB) were kept`);
}

/** Why a turn gave no answer to rely on. Undefined if it did. */
export function faultOf({ id, outcome, text, cause, resets_at }: TurnResult): BusError | undefined {
  if (outcome === "answered") {
    const hint = "if it did answer, its hooks are out of date: run `muxbus setup` and restart it";
    return text === null ? new BusError("no_answer", `${id} ended its turn with no answer`, { hint }) : undefined;
  }
  const what = {
    interrupted: `the turn of ${id} was interrupted`,
    crash: `${id} died in mid-turn`,
    error: `the turn of ${id} failed`,
    limit: `${id} met a usage limit${resets_at === null ? "" : `, which lifts at ${formatDateTime(resets_at * 1000)}`}`,
  }[outcome];
  return new BusError("turn_failed", cause ? `${what}: ${cause.replace(/^error: /, "")}` : what, {
    hint: outcome === "crash" ? `\`muxbus resume --id ${id}\` may bring it back` : undefined,
  });
}
