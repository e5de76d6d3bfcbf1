import type { ScreenReader, ScreenReading } from "../../harnesses/screen.ts";
import { BusError } from "../../platform/errors.ts";
import { firstChars, oneLine } from "../../platform/text.ts";
import type { Keyboard } from "./keyboard.ts";
import { GONE_HINT, type PaneInfo } from "../multiplexer.ts";

/** Why nothing was typed. `busy` means that other senders kept the pane, `unreachable` that it could not be seen. */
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

/** A pane and its agent at one moment. */
export interface PaneView {
  info: PaneInfo;
  /** A shell would read what is typed. */
  atShell: boolean;
  keyboard: Keyboard;
  /** What made sense of the screen. */
  reader: ScreenReader;
  /** Empty at a shell, where any box or menu on the screen is left over from a program that has ended. */
  reading: ScreenReading;
  /** The screen's content, to tell whether it has changed. */
  text: string;
  /** The agent's reported state. */
  state: string | undefined;
}

/** What a sender may type into. */
export interface Permissions {
  /** Overrides every guard but those of a pane that is gone, busy or unreachable. */
  force?: boolean;
  /** Whatever runs in the pane is a fit target. Never true for a mention. */
  anyProgram?: boolean;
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

/** Refuses unless the program that is meant is proved to be the one to read a key press. */
export function guardKeys(sight: PaneView, { force, anyProgram }: Permissions): Refusal | undefined {
  const { info, reading, keyboard, state } = sight;
  if (info.dead) return refuse("gone", `the program in pane ${info.ref.id} has ended`);
  if (info.inputOff) return refuse("unreachable", `input to pane ${info.ref.id} is switched off`);
  if (force || anyProgram) return undefined;
  const command = oneLine(info.command) || "something else";
  if (sight.atShell) {
    const suspended = keyboard.found && keyboard.obstacle;
    return suspended
      ? refuse("shell", suspended, "not_foreground")
      : refuse("shell", `its pane is at a shell (${command})`);
  }
  const showsAgent = reading.draft !== undefined || reading.menu !== undefined;
  // An agent that was started again may show its screen before it reports.
  if (state === "ended" && (!showsAgent || keyboard.obstacle)) {
    return refuse("shell", `it has ended, and its pane now runs ${command}`);
  }
  if (keyboard.obstacle) return refuse("not_foreground", keyboard.obstacle);
  if (keyboard.found || showsAgent) return undefined;
  return refuse("not_foreground", `its pane runs ${command}, which is not known to be an agent`);
}

/** Refuses when Enter would do anything but submit the input box. */
export function guardEnter(sight: PaneView, permissions: Permissions): Refusal | undefined {
  const refusal = guardKeys(sight, permissions);
  if (refusal || permissions.force) return refusal;
  if (sight.state === "blocked" || sight.info.agent?.status === "blocked") {
    return refuse("blocked", "it is blocked, waiting for an answer");
  }
  const { menu, draft, view } = sight.reading;
  if (menu) return refuse("menu", "it shows a menu, which would take the text as its answer");
  const needsBox = sight.keyboard.harness && !permissions.anyProgram;
  return view || (needsBox && draft === undefined)
    ? refuse("no_input_box", `it shows ${describeScreen(sight)}`)
    : undefined;
}

/** What a screen shows in place of an input box. */
export function describeScreen({ reading, keyboard: { harness } }: PaneView): string {
  if (reading.menu) return "a dialog whose options cannot be read";
  if (reading.view) return `${reading.view} in place of its input box`;
  return harness
    ? `a screen that muxbus does not know of ${harness.kind}, and no input box`
    : "no menu that can be read";
}

/** Refuses when text would not become a prompt of its own. */
export function guardText(sight: PaneView, permissions: Permissions): Refusal | undefined {
  const refusal = guardEnter(sight, permissions);
  const { draft } = sight.reading;
  if (refusal || permissions.force || !draft) return refusal;
  return refuse("draft", `its input box holds a draft ("${firstChars(oneLine(draft), 40)}")`);
}
