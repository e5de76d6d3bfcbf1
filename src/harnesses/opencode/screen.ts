import { filled, type Screen, type ScreenReading, textOf } from "../screen.ts";
import { readDialog } from "./dialog.ts";
import { readInputBox } from "./input_box.ts";
import { readMiniBox } from "./mini_box.ts";

// The first line of a dialog that floats over the screen, or that `--mini` draws in place of its box.
const TITLE = /(?:^|\s{2})(\w\S*(?: \S+)*)\s{2,}esc(?:\/enter)?(?:\s{2}|\s*$)/;
const FILTER = /\s{2}Search\b/;

const VIEWS: [name: string, pattern: RegExp][] = [
  ["a subagent's session", /^\s*┃.*\sParent\s.*\sPrev\s/m],
  ["a subagent's session", /^┃ \S /m],
  ["the diff viewer", /^ Diff .* files?\s*$/m],
  ["the debug console", /\sConsole( \(Focused\))?\s+\[Copy/],
];

/** Reads the screen of opencode, in its full-screen form or as `opencode --mini`. */
export function readScreen(screen: Screen): ScreenReading {
  return readInputBox(screen) ?? readMiniBox(screen) ?? readDialog(screen) ?? nameView(screen);
}

// The name only appears in a refusal, so taking a quoted view for a real one does no harm.
function nameView({ lines }: Screen): ScreenReading {
  const rows = filled(lines.map(textOf));
  const top = rows.findIndex((row) => TITLE.test(row));
  const [, title] = TITLE.exec(rows[top] ?? "") ?? [];
  if (title && rows.slice(top + 1, top + 3).some((row) => FILTER.test(row))) {
    return { menu: { question: title, options: [] } };
  }
  const view = title ? `the dialog "${title}"` : VIEWS.find(([, pattern]) => pattern.test(rows.join("\n")))?.[0];
  return view ? { view } : {};
}
