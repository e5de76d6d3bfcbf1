import { BusError } from "../../platform/errors.ts";
import { GONE_HINT } from "../multiplexer.ts";

/** Why nothing was typed. `gone` also covers a dead pane, and `busy` means that other senders kept the pane. */
export type RefusalCode = keyof typeof HINTS;

/** A refusal to type. No byte reached the pane. */
export interface Refusal {
  outcome: "refused";
  code: RefusalCode;
  reason: string;
  /** What the sender can do about it. */
  hint: string;
  /** Whether `force` would have overridden it. */
  forceable: boolean;
}

const HINTS = {
  blocked: "look with `muxbus peek` and answer with `muxbus approve`",
  menu: "look with `muxbus peek` and answer with `muxbus approve`",
  shell: "bring the agent back with `muxbus resume`",
  not_foreground: "bring the agent to the foreground of its pane",
  no_input_box: "look with `muxbus peek`",
  draft: "wait until it is sent or cleared",
  gone: GONE_HINT,
  busy: "try again",
  unreachable: "check the pane and its multiplexer, then try again",
} as const;

/** A refusal with its reason, and the hint of its code or of `like`. */
export function refuse(code: RefusalCode, reason: string, like: RefusalCode = code): Refusal {
  return {
    outcome: "refused",
    code,
    reason,
    hint: HINTS[like],
    forceable: !["gone", "busy", "unreachable"].includes(code),
  };
}

/** A refusal to type to `target` as an error with the same code. */
export function refusalError({ code, reason, hint, forceable }: Refusal, target: string): BusError {
  return new BusError(code, `typed nothing to ${target}: ${reason}`, {
    hint: forceable ? `${hint}, or use --force` : hint,
  });
}
