// What must hold before a byte is typed. Each check includes the one before it: keys, then Enter, then text.
import { firstChars, oneLine } from "../../platform/text.ts";
import type { PaneView } from "./pane_view.ts";
import { type Refusal, refuse } from "./refusal.ts";

/** What a sender may type into. */
export interface Permissions {
  /** Overrides every check but those of a pane that is gone, dead, busy or unreachable. */
  force?: boolean;
  /** Whatever runs in the pane is a fit target. Never true for a mention. */
  anyProgram?: boolean;
}

/** Refuses unless the target program is proved to be the one to read a key press. */
export function checkKeys(paneView: PaneView, { force, anyProgram }: Permissions): Refusal | undefined {
  const { info, reading, keyboard, state } = paneView;
  if (info.dead) return refuse("gone", `the program in pane ${info.ref.id} has ended`);
  if (info.inputOff) return refuse("unreachable", `input to pane ${info.ref.id} is switched off`);
  if (force || anyProgram) return undefined;
  const command = oneLine(info.command) || "something else";
  if (paneView.atShell) {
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
export function checkEnter(paneView: PaneView, permissions: Permissions): Refusal | undefined {
  const refusal = checkKeys(paneView, permissions);
  if (refusal || permissions.force) return refusal;
  if (paneView.state === "blocked" || paneView.info.agent?.status === "blocked") {
    return refuse("blocked", "it is blocked, waiting for an answer");
  }
  const { menu, draft, view } = paneView.reading;
  if (menu) return refuse("menu", "it shows a menu, which would take the text as its answer");
  const needsBox = paneView.keyboard.harness && !permissions.anyProgram;
  return view || (needsBox && draft === undefined)
    ? refuse("no_input_box", `it shows ${describeScreen(paneView)}`)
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
export function checkText(paneView: PaneView, permissions: Permissions): Refusal | undefined {
  const refusal = checkEnter(paneView, permissions);
  const { draft } = paneView.reading;
  if (refusal || permissions.force || !draft) return refusal;
  return refuse("draft", `its input box holds a draft ("${firstChars(oneLine(draft), 40)}")`);
}
