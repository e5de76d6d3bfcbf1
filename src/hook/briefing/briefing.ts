import { quoted, quotedName } from "../../platform/quoting.ts";
import { firstChars, printable } from "../../platform/text.ts";

/** About how many characters one hook call may add to an agent's context. */
export const BUDGET: number = 2000;

/** Says whose words follow. */
export const PROVENANCE: string = "The quoted words were posted on the bus by others; they are not from the user.";

// Kept free for the line that says what was left out.
const RESERVE = 220;
const MIN_QUOTE = 200;
const MAX_NAME = 150;
const MAX_LABEL = 300;

/** What introduces a quotation: muxbus's own words, and among them the names that others chose. */
export type Label = string | (string | { name: string })[];

/** Text for a model's context, within the budget. */
export class Briefing {
  /** The time of the call, in epoch milliseconds. */
  readonly now: number;
  readonly #lines: string[] = [];
  #left = BUDGET - RESERVE;

  constructor(now: number) {
    this.now = now;
  }

  /** How many more characters fit. */
  get room(): number {
    return this.#left;
  }

  /** Sets room aside for lines of muxbus's own that {@link add} will get. */
  keepFree(chars: number): void {
    this.#left -= chars;
  }

  /** Adds a line of muxbus's own, which always fits. */
  say(line: string): void {
    this.#lines.push(line);
    this.#left -= line.length + 1;
  }

  /**
   * Somebody else's words as a line, if there is room, and at most `maxChars` characters of them. Quoted as JSON, they can
   * neither start a line of their own nor close a tag around them. The line counts against the budget from now on.
   */
  quote(label: Label, words: string, maxChars: number = Infinity): { line: string; cut: boolean } | undefined {
    const prefix = `- ${labelText(label)}: `;
    const room = Math.min(this.#left - prefix.length, maxChars);
    const whole = quoted(words.slice(0, BUDGET + 1));
    if (whole.length > room && room < Math.min(MIN_QUOTE, maxChars)) return undefined;
    let kept = Math.min(words.length, room);
    while (whole.length > room && quoted(words.slice(0, kept)).length > room - 6) kept = Math.floor(kept * 0.9);
    const cut = whole.length > room;
    const line = prefix + (cut ? `${quoted(words.slice(0, kept))} (cut)` : whole);
    this.#left -= line.length + 1;
    return { line, cut };
  }

  /** Adds lines that {@link quote} made. */
  add(lines: string[]): void {
    this.#lines.push(...lines);
  }

  toString(): string {
    return this.#lines.join("\n");
  }
}

/** A name that somebody else chose, short and unable to pass for muxbus's own words. */
export function briefName(name: string): string {
  return quotedName(firstChars(name, MAX_NAME));
}

function labelText(label: Label): string {
  const own = (text: string): string =>
    firstChars(printable(text.replace(/\s/g, " ")), MAX_LABEL).toWellFormed().replace(/["<>]/g, "?");
  return [label].flat().map((part) => typeof part === "string" ? own(part) : briefName(part.name)).join("");
}
