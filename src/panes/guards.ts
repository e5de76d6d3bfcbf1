import type { ScreenReading } from "../harnesses/screen.ts";
import { BusError } from "../platform/errors.ts";
import { firstChars, oneLine } from "../platform/text.ts";
import { GONE_HINT } from "./gone.ts";
import type { PaneInfo } from "./multiplexer.ts";

/** Why nothing was typed. `busy` means that other senders kept the pane, `unreachable` that it could not be seen. */
export type RefusalCode = "blocked" | "menu" | "shell" | "gone" | "draft" | "busy" | "unreachable";

/** A refusal to type. No byte reached the pane. */
export interface Refusal {
  outcome: "refused";
  code: RefusalCode;
  reason: string;
  /** Whether `force` would have overridden it. */
  forceable: boolean;
}

/** A pane and its agent at one moment. */
export interface Sight {
  info: PaneInfo;
  /** A shell would read what is typed. */
  atShell: boolean;
  /** Empty at a shell, where any box or menu on the screen is left over from a program that has ended. */
  reading: ScreenReading;
  /** The screen's content, to tell whether it has changed. */
  text: string;
  /** The agent's reported state. */
  state: string | undefined;
}

/** What a sender may type into. */
export interface Permissions {
  /** Overrides the `blocked`, `menu`, `shell` and `draft` guards. */
  force?: boolean;
  /** A shell is a fit target: true for a raw pane id or a shell that reported itself, never for a mention. */
  allowShell?: boolean;
}

const HINTS: Record<RefusalCode, string> = {
  blocked: "look with `muxbus peek` and answer with `muxbus approve`",
  menu: "look with `muxbus peek` and answer with `muxbus approve`",
  shell: "bring the agent back with `muxbus resume`",
  draft: "wait until it is sent or cleared",
  gone: GONE_HINT,
  busy: "try again",
  unreachable: "check the pane and its multiplexer, then try again",
};

/** A refusal with its reason. */
export function refuse(code: RefusalCode, reason: string): Refusal {
  return { outcome: "refused", code, reason, forceable: ["blocked", "menu", "shell", "draft"].includes(code) };
}

/** A refusal to type to `target` as an error with the same code. */
export function refusalError({ code, reason, forceable }: Refusal, target: string): BusError {
  return new BusError(code, `typed nothing to ${target}: ${reason}`, {
    hint: forceable ? `${HINTS[code]}, or use --force` : HINTS[code],
  });
}

/** Refuses when the program that is meant would not be the one to read a key press. */
export function guardKeys(sight: Sight, { force, allowShell }: Permissions): Refusal | undefined {
  const { info, reading } = sight;
  if (info.dead) return refuse("gone", `the program in pane ${info.ref.id} has ended`);
  if (info.inputOff) return refuse("unreachable", `input to pane ${info.ref.id} is switched off`);
  if (force || allowShell) return undefined;
  if (sight.atShell) return refuse("shell", `its pane is at a shell (${oneLine(info.command)})`);
  // An agent that was started again may show its screen before it reports.
  if (sight.state === "ended" && reading.draft === undefined && !reading.menu) {
    return refuse("shell", `it has ended, and its pane now runs ${oneLine(info.command) || "something else"}`);
  }
  return undefined;
}

/** Refuses when Enter would do anything but submit the input box. */
export function guardEnter(sight: Sight, permissions: Permissions): Refusal | undefined {
  const refusal = guardKeys(sight, permissions);
  if (refusal || permissions.force) return refusal;
  if (sight.state === "blocked" || sight.info.agent?.status === "blocked") {
    return refuse("blocked", "it is blocked, waiting for an answer");
  }
  return sight.reading.menu && refuse("menu", "it shows a menu, which would take the text as its answer");
}

/** Refuses when text would not become a prompt of its own. */
export function guardText(sight: Sight, permissions: Permissions): Refusal | undefined {
  const refusal = guardEnter(sight, permissions);
  const { draft } = sight.reading;
  if (refusal || permissions.force || !draft) return refusal;
  return refuse("draft", `its input box holds a draft ("${firstChars(oneLine(draft), 40)}")`);
}
