import { senderOptions } from "../../agents/sender.ts";
import type { Bus } from "../../daemon/bus.ts";
import { refusalError } from "../../panes/guards.ts";
import type { SenderOptions, TypeResult } from "../../panes/typing.ts";
import { BusError } from "../../platform/errors.ts";
import type { Target } from "./target.ts";

/** The options for typing to a command's target. */
export function typingTo(bus: Bus, { agent, raw }: Target, force: boolean): SenderOptions {
  const current = (): ReturnType<Bus["find"]> => agent ? bus.find(agent.id) : Promise.resolve(undefined);
  return { ...senderOptions(bus.registry.env, raw ? undefined : agent, current, { plainShell: true }), force };
}

/** Throws unless the text was typed and, as far as can be seen, submitted. */
export function requireTyped(result: TypeResult, id: string): void {
  if (result.outcome === "refused") throw refusalError(result, id);
  if (!("reason" in result)) return;
  const fate = result.outcome === "unsubmitted" ? "is not submitted" : "was not seen to be submitted";
  throw new BusError(result.outcome, `the text was typed to ${id} but ${fate}: ${result.reason}`, {
    hint: `look with \`muxbus peek --id ${id}\` before you send it again`,
  });
}
