import type { Env } from "../../platform/env.ts";
import type { Capture } from "../multiplexer.ts";
import { outputOf, runTmux, uniqueMark } from "./command.ts";

/** The format of what a capture tells besides the text. */
export const SCREEN_FACTS: string = "#{cursor_flag} #{cursor_y} #{cursor_x} #{alternate_on}";

// One call takes up to 1,000 words and 16 KiB.
const PANES_PER_CALL = 64;
// tmux cuts the blanks off a line's end and leaves their style. An inverse blank is a cursor that a program has drawn.
// deno-lint-ignore no-control-regex
const CUT_CURSOR = /\x1b\[(?:\d;)*7(?:;\d)*m(?:\x1b\[[\d;:]*m)*$/gm;

/** A capture, from its text and its {@link SCREEN_FACTS}. */
export function captureOf(text: string, facts: string, history: number = 0): Capture {
  const [shown, row = 0, column = 0, alternate] = facts.split(" ").map(Number);
  const cursor = shown ? { row, column } : undefined;
  return { text: text.replace(CUT_CURSOR, "$& "), cursor, ...(history > 0 && alternate && { noScrollback: true }) };
}

/** The screens of many panes with their styles, by id, from as few calls as can be. A closed pane is left out. */
export async function captureScreens(socket: string, env: Env, panes: string[]): Promise<Map<string, Capture>> {
  const captures = new Map<string, Capture>();
  const mark = uniqueMark();
  for (let next = 0; next < panes.length;) {
    const batch = panes.slice(next, next + PANES_PER_CALL);
    const commands = batch.flatMap((pane) => [
      ["capture-pane", "-p", "-e", "-t", pane],
      ["display-message", "-p", "-t", pane, `${mark}${SCREEN_FACTS}${mark}`],
    ]);
    const result = await runTmux(socket, env, commands);
    // tmux stops at a pane that has closed, having answered for those before it.
    const metClosedPane = result.stderr.startsWith("can't find pane");
    const answers = (metClosedPane ? result.stdout : outputOf(result)).split(`${mark}\n`).slice(0, -1);
    for (const [index, answer] of answers.entries()) {
      const [text = "", facts = ""] = answer.split(mark);
      captures.set(batch[index]!, captureOf(text, facts));
    }
    next += metClosedPane ? answers.length + 1 : batch.length;
  }
  return captures;
}
