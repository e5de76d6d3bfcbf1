// A multiplexer wraps or cuts the rows of a pane that shrinks, as when another is opened beside it. Until the program has
// redrawn them, its screen shows no input box and no dialog that can be read.
import { isReadable } from "../../harnesses/screen.ts";
import { BusError } from "../../platform/errors.ts";
import type { PaneRef } from "../pane.ts";
import type { Permissions } from "./checks.ts";
import { type PaneView, type PaneViewOptions, readPane, watchPane } from "./pane_view.ts";
import type { Refusal } from "./refusal.ts";

const REDRAW_MS = 3000;

type Options = PaneViewOptions & Permissions;

/** Like {@link readPane}, and waits as {@link untilRedrawn} does. */
export async function readRedrawnPane(pane: PaneRef, options: Options): Promise<PaneView | Refusal> {
  const paneView = await readPane(pane, options);
  return "outcome" in paneView ? paneView : await untilRedrawn(paneView, options);
}

/** The view itself, unless it is of a coding agent whose screen cannot be read. Then a new one, after a wait for that. */
export async function untilRedrawn(paneView: PaneView, options: Options): Promise<PaneView | Refusal> {
  const { info, atShell, keyboard, reading } = paneView;
  const hasKeyboard = keyboard.harness && !keyboard.obstacle && !atShell && !info.dead;
  if (options.force || !hasKeyboard || isReadable(reading)) return paneView;
  await watchPane(paneView, { env: options.env, ms: REDRAW_MS }, isReadable).catch((error: unknown) => {
    // The next reading makes a refusal of a pane that is gone or cannot be seen.
    if (!(error instanceof BusError)) throw error;
  });
  return await readPane(info.ref, options);
}
