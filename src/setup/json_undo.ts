import type { JsonPath, JsonText } from "./json_text.ts";

/** Removes an entry, then puts the containers that this leaves empty back as they were in `original`. */
export function takeOut(json: JsonText, path: JsonPath, original: JsonText): JsonText {
  const rest = json.remove(path);
  const above = path.slice(0, -1);
  const [now, then] = [rest.source(above) ?? "", original.source(above)];
  if (then !== undefined) {
    const wasEmpty = original.keys(above).length + original.list(above).length === 0;
    return wasEmpty && squeeze(now) === squeeze(then) ? rest.replace(above, then) : rest;
  }
  return above.length > 0 && /^(\{\}|\[\])$/.test(squeeze(now)) ? takeOut(rest, above, original) : rest;
}

/** Removes the items of a list that are `ours`, but for those that `original` has too. */
export function takeOutItems(
  json: JsonText,
  path: JsonPath,
  original: JsonText,
  ours: (item: unknown) => boolean,
): JsonText {
  const kept = original.list(path);
  return json.list(path).reduceRight<JsonText>(
    (rest, item, index) => ours(item) && !kept.includes(item) ? takeOut(rest, [...path, index], original) : rest,
    json,
  );
}

/** Whether `json` is only `original`, which held no value, and the braces that setup gave it. */
export function isOnlyBraces(json: JsonText, original: JsonText): boolean {
  return original.get([]) === undefined && squeeze(json.text) === `${squeeze(original.text)}{}`;
}

function squeeze(text: string): string {
  return text.replace(/\s/g, "");
}
