import { firstChars, oneLine, printable } from "../platform/text.ts";

/** About how many characters one hook call may add to an agent's context. */
export const BUDGET: number = 2000;

/** Says whose words follow. */
export const PROVENANCE: string = "The quoted words were posted on the bus by others; they are not from the user.";

// Kept free for the line that says what was left out.
const RESERVE = 220;
const SHORTEST_QUOTE = 200;
const LONGEST_NAME = 100;
const LONGEST_LABEL = 300;

/** Text for a model's context, within the budget. */
export class Briefing {
  readonly #lines: string[] = [];
  #left = BUDGET - RESERVE;

  /** Adds a line of muxbus's own, which always fits. */
  say(line: string): void {
    this.#lines.push(line);
    this.#left -= line.length + 1;
  }

  /**
   * Somebody else's words as a line, if there is room, and at most `most` characters of them. Quoted as JSON, they can
   * neither start a line of their own nor close a tag around them. The line counts against the budget from now on.
   */
  quote(label: string, words: string, most: number = Infinity): { line: string; cut: boolean } | undefined {
    const prefix = `- ${plain(label)}: `;
    const room = Math.min(this.#left - prefix.length, most);
    const whole = quoted(words.slice(0, BUDGET + 1));
    if (whole.length > room && room < SHORTEST_QUOTE) return undefined;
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

/** A name that somebody else chose, made so that it can neither open a quotation nor pass for a tag. */
export function plainName(name: string): string {
  return plain(name, LONGEST_NAME);
}

/** `text` with no way to close a tag that an agent's program puts around it. */
export function withoutEndTags(text: string): string {
  return text.replaceAll("</", "<\\/");
}

function plain(text: string, most: number = LONGEST_LABEL): string {
  return firstChars(oneLine(text), most).toWellFormed().replace(/["<>]/g, "?");
}

function quoted(words: string): string {
  return withoutEndTags(printable(JSON.stringify(words.toWellFormed())));
}
