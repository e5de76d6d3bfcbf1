import { foldName } from "../../mentions/parse.ts";
import { BusError } from "../../platform/errors.ts";
import { withinLimit } from "../../platform/limits.ts";
import { collapse, printable } from "../../platform/text.ts";

/** The most bytes in a fact's key. */
export const MAX_FACT_KEY: number = 128;

/** The number that `text` spells, as `12` or `#12`. */
export function seqIn(text: string): number | undefined {
  return /^#?\d{1,15}$/.test(text.trim()) ? Number(text.trim().replace("#", "")) : undefined;
}

/** A key as it is shown: as it was typed, with single spaces. Refuses one that `thread retract` could not name. */
export function parseKey(text: string): string {
  const key = withinLimit("the key", collapse(text).normalize("NFC"), MAX_FACT_KEY);
  if (!key) throw new BusError("usage", "the key is empty", { hint: "name what the fact is about, like deploys" });
  if (printable(key) !== key) throw new BusError("usage", "the key holds a control character");
  if (seqIn(key) === undefined) return key;
  throw new BusError("usage", `the key ${key} would pass for a message's number`, {
    hint: `add a word, like port-${seqIn(key)}`,
  });
}

/** What all spellings of a key have in common: letter case, Unicode form and the number of spaces do not count. */
export function foldKey(key: string): string {
  return foldName(collapse(key));
}
