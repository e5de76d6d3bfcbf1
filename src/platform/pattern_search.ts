// How a user's pattern is run, so that no search hangs its process.
//
// | The pattern                                | Runs                                                          |
// | ------------------------------------------ | ------------------------------------------------------------- |
// | has no group and no repeat                 | on this thread, since it cannot backtrack far                 |
// | is any other RegExp                        | on a thread of its own                                        |
// | has proved slow, and has a linear-time form | in that form from then on                                    |
// | is in linear-time form                     | on this thread, with pauses in which the process does its work |
import { SECOND } from "./duration.ts";
import { BusError } from "./errors.ts";
import { PatternThread } from "./pattern_thread.ts";
import { after, sleep } from "./timers.ts";

const SEARCH_LIMIT_MS = 5 * SECOND;
const SLOW_MS = SECOND / 2;
// A search that is under way when its caller's time is up may still find something.
const GRACE_MS = SECOND / 2;
const PAUSE_EVERY_MS = 20;
const CAN_BACKTRACK = /[(*+?{]/;

/** A pattern whose time grows no faster than its text. */
export interface LinearPattern {
  test(text: string): boolean;
}

/** How to search. */
export interface SearchOptions {
  /** Gives the linear-time form of a RegExp that has proved slow, if it has one. */
  linearForm?(pattern: RegExp): LinearPattern | undefined;
  /** The time that one search may take. */
  limitMs?: number;
}

/** Runs a user's pattern under a time limit. It must be closed. */
export class PatternSearch {
  readonly #thread = new PatternThread();
  readonly #limitMs: number;
  #pattern: RegExp | LinearPattern;
  #linearForm: SearchOptions["linearForm"];

  constructor(pattern: RegExp | LinearPattern, { linearForm, limitMs = SEARCH_LIMIT_MS }: SearchOptions = {}) {
    this.#pattern = pattern;
    this.#linearForm = linearForm;
    this.#limitMs = limitMs;
  }

  /** Whether each text matches. Throws `bad_pattern` at the time limit. Soon after `signal` aborts, none matches. */
  async test(texts: string[], signal?: AbortSignal): Promise<boolean[]> {
    if (texts.length === 0) return [];
    if (needsThread(this.#pattern)) await this.#thread.start();
    const late = new AbortController();
    let cancel: (() => void) | undefined;
    const onAbort = (): void => void (cancel = after(GRACE_MS, () => late.abort()));
    if (signal?.aborted) onAbort();
    signal?.addEventListener("abort", onAbort);
    try {
      const found = await this.#search(texts, late.signal);
      if (found) return found;
      throw new BusError("bad_pattern", `the regex was stopped at the limit of ${this.#limitMs / SECOND}s a search`, {
        hint: "simplify it: a repeat inside a repeat, as in (a+)+, can take for ever",
      });
    } catch (error) {
      if (late.signal.aborted) return texts.map(() => false);
      throw error;
    } finally {
      signal?.removeEventListener("abort", onAbort);
      cancel?.();
    }
  }

  /** Ends the thread, if there is one. */
  close(): void {
    this.#thread.close();
  }

  async #search(texts: string[], signal: AbortSignal): Promise<boolean[] | undefined> {
    const pattern = this.#pattern;
    if (!needsThread(pattern)) return await searchInSteps(pattern, texts, this.#limitMs, signal);
    const found = await this.#thread.search(pattern, texts, this.#linearForm ? SLOW_MS : this.#limitMs, signal);
    if (found || !this.#linearForm) return found;
    this.close();
    this.#pattern = this.#linearForm(pattern) ?? pattern;
    this.#linearForm = undefined;
    return await this.#search(texts, signal);
  }
}

function needsThread(pattern: LinearPattern): pattern is RegExp {
  return pattern instanceof RegExp && CAN_BACKTRACK.test(pattern.source);
}

async function searchInSteps(
  pattern: LinearPattern,
  texts: string[],
  limitMs: number,
  signal: AbortSignal,
): Promise<boolean[] | undefined> {
  const found: boolean[] = [];
  let [spent, stepBegan] = [0, performance.now()];
  for (const text of texts) {
    const step = performance.now() - stepBegan;
    if (step > PAUSE_EVERY_MS) {
      if ((spent += step) > limitMs) return undefined;
      await sleep(0);
      signal.throwIfAborted();
      stepBegan = performance.now();
    }
    found.push(pattern.test(text));
  }
  return found;
}
