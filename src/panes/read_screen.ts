import type { ScreenReader, ScreenReading } from "../harnesses/screen.ts";
import type { Env } from "../platform/env.ts";
import { multiplexerFor } from "./connect.ts";
import type { PaneRef } from "./pane.ts";
import { parseScreen } from "./parse_screen.ts";

/** Reads a pane's screen alone, which takes one call of its multiplexer. */
export async function readPaneScreen(
  pane: PaneRef,
  env: Env,
  reader: ScreenReader,
): Promise<{ reading: ScreenReading; text: string }> {
  const capture = await multiplexerFor(pane, env).capture(pane.id, { styles: true });
  return { reading: reader(parseScreen(capture)), text: capture.text };
}
