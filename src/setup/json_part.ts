import { JsonText } from "./json_text.ts";
import { isOnlyBraces } from "./json_undo.ts";
import type { FileEdit } from "./file_edit.ts";

/** The edits of one {@link FileEdit} of a JSON file. */
export interface JsonEdits {
  add(json: JsonText): JsonText;
  remove(json: JsonText, original: JsonText): JsonText;
  advice?(json: JsonText): string[];
}

/** A part of one of the user's JSON files, which may be absent or hold no value yet. */
export function jsonPart(name: string, file: string, edits: JsonEdits): FileEdit {
  return {
    name,
    file,
    blank: "{}\n",
    add: (text) => edits.add(new JsonText(text ?? "")).text || text,
    remove(text, original): string | undefined {
      const before = new JsonText(original ?? "");
      const rest = edits.remove(new JsonText(text), before);
      return rest.text !== text && isOnlyBraces(rest, before) ? original : rest.text;
    },
    advice: (text) => edits.advice?.(new JsonText(text)) ?? [],
  };
}
