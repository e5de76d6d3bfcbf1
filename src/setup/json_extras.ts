import { visit } from "jsonc-parser";
import type { JsonExtra } from "../harnesses/setup.ts";
import { BusError } from "../platform/errors.ts";

/** Throws `bad_settings` if `text` has an extra that the program `kind` does not take, and so cannot read the file. */
export function checkJsonExtras(text: string, kind: string, taken: JsonExtra[]): void {
  const found = extrasIn(text).find(({ extra }) => !taken.includes(extra));
  if (!found) return;
  throw new BusError("bad_settings", `line ${found.line} has a ${found.extra}, so ${kind} cannot read the file`);
}

function extrasIn(text: string): { extra: JsonExtra; line: number }[] {
  const found: { extra: JsonExtra; line: number }[] = [];
  if (text.startsWith("\uFEFF")) found.push({ extra: "byte order mark", line: 1 });
  // The line of a comma that no value has followed yet.
  let comma: number | undefined;
  const onValue = (): void => comma = undefined;
  const onEnd = (): void => {
    if (comma !== undefined) found.push({ extra: "trailing comma", line: comma });
    comma = undefined;
  };
  visit(text.replace(/^\uFEFF/, " "), {
    onComment: (_offset, _length, line) => void found.push({ extra: "comment", line: line + 1 }),
    onSeparator: (separator, _offset, _length, line) => void (comma = separator === "," ? line + 1 : undefined),
    onLiteralValue: onValue,
    onObjectBegin: onValue,
    onArrayBegin: onValue,
    onObjectEnd: onEnd,
    onArrayEnd: onEnd,
  }, { allowTrailingComma: true, allowEmptyContent: true });
  return found;
}
