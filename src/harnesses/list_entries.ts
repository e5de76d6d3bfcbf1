import type { JsonDocument, JsonEdits, JsonPath } from "./setup.ts";

/** Keeps the `wanted` texts in the list at `path`. A pattern that ends in ` *` counts as one that ends in `:*`. */
export function listEntries(path: JsonPath, wanted: string[], retired: string[]): JsonEdits {
  const takeOut = (ours: string[], start: JsonDocument, original: JsonDocument): JsonDocument => {
    const added = ours.filter((entry) => !original.list(path).includes(entry));
    return start.list(path).reduceRight<JsonDocument>(
      (json, entry, index) => added.includes(String(entry)) ? json.takeOut([...path, index], original) : json,
      start,
    );
  };
  return {
    add(start): JsonDocument {
      const present = start.list(path).map(spelling);
      return wanted.filter((each) => !present.includes(spelling(each))).reduce(
        (json, each) => json.append(path, each),
        start,
      );
    },
    retire: (start, original) => takeOut(retired, start, original),
    remove: (start, original) => takeOut(wanted, start, original),
  };
}

function spelling(entry: unknown): string {
  return String(entry).replace(/ \*(?=\)?$)/, ":*");
}
