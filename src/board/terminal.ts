import { withPlainSuspension } from "../platform/process/suspend.ts";
import { write } from "../platform/stdio.ts";
import type { Paint } from "../platform/style.ts";
import { sleep } from "../platform/timers.ts";
import { decodeKeys, type Key, unfinished } from "./keys.ts";
import { type Line, paintLine } from "./line.ts";
import type { Size } from "./state.ts";

// The alternate screen, no cursor, no wrapping at the margin, and pastes marked as such.
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h";
const LEAVE = "\x1b[0m\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l";

/** The terminal while a view has it. */
export class Terminal {
  readonly #paint: Paint;
  #shown: string[] = [];
  #open = false;

  constructor(paint: Paint) {
    this.#paint = paint;
    // However the process ends, short of being killed outright.
    addEventListener("unload", () => this.restore());
    this.#take();
  }

  get size(): Size {
    const { columns, rows } = Deno.consoleSize();
    return { columns: columns || 80, rows: rows || 24 };
  }

  /** Rewrites the rows that differ from the last frame, in one write. Nothing is cleared, so nothing flickers. */
  draw(frame: Line[]): void {
    if (!this.#open) return;
    const rows = frame.map((line) => paintLine(line, this.#paint));
    const changes = rows.map((row, index) => row === this.#shown[index] ? "" : `\x1b[${index + 1};1H${row}`).join("");
    this.#shown = rows;
    if (changes) write("stdout", changes);
  }

  /** Makes the next frame a whole one, as after a resize. */
  invalidate(): void {
    this.#shown = [];
  }

  /** Takes the terminal again after the process was stopped, since a shell has had it meanwhile. */
  resume(): void {
    if (this.#open) this.#take();
  }

  /** Does what Ctrl-Z does to any program, and returns when the job is continued. With no job control that is at once. */
  suspend(): void {
    this.restore();
    withPlainSuspension(() => Deno.kill(0, "SIGTSTP"));
    this.#take();
  }

  /** The keys as they are pressed, until the terminal goes away. */
  async *keys(): AsyncGenerator<Key> {
    const [decoder, buffer] = [new TextDecoder(), new Uint8Array(64 * 1024)];
    for (let pending = "";;) {
      const reading = Deno.stdin.read(buffer).catch(() => null);
      if (pending) {
        const { waitMs, keys } = unfinished(pending);
        if (await Promise.race([reading, sleep(waitMs)]) === undefined) {
          pending = "";
          yield* keys;
        }
      }
      const read = await reading;
      if (read === null) return;
      const { keys, rest } = decodeKeys(pending + decoder.decode(buffer.subarray(0, read), { stream: true }));
      pending = rest;
      yield* keys;
    }
  }

  /** Gives the terminal back as it was. */
  restore(): void {
    if (!this.#open) return;
    this.#open = false;
    try {
      write("stdout", LEAVE);
      Deno.stdin.setRaw(false);
    } catch {
      // It has hung up.
    }
  }

  #take(): void {
    this.#open = true;
    Deno.stdin.setRaw(true);
    write("stdout", ENTER);
    this.invalidate();
  }
}
