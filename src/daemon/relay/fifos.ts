// One set of FIFOs, as setup/assets/relay.sh uses it. The daemon holds each open, so its death is the end of the file.
//
// | Step | The hook                                           | The daemon                                      |
// | ---- | -------------------------------------------------- | ----------------------------------------------- |
// | 1    | creates `requests/N`, and reads a ticket from `N`  |                                                 |
// | 2    | writes its request, and `call N` to `ring`         | writes one line to `N`                          |
// | 3    | reads that, and writes `free N`                    | puts a new ticket in, and removes the request   |
// | or   | gives up, empties the pointer, and writes `late N` | makes a new set, as `N` may hold an unread line |
import { receiveLines } from "../../client/lines.ts";
import { type Answer, RELAY_SLOTS, type RelayedCall } from "../../client/relay.ts";
import type { Env } from "../../platform/env.ts";
import { removeIfPresent, statIfPresent } from "../../platform/files.ts";
import { runTool } from "../../platform/process/run_tool.ts";
import { readRequest } from "./request.ts";

const MKFIFO_MS = 5000;
const MAX_RING = 100;
// No system's FIFO holds less, so a write never waits. `muxbus hook` prints a longer reply from its ticket.
const MAX_REPLY = 4096;

const encoder = new TextEncoder();

/** Who gets what comes through a set of FIFOs. */
export interface FifoHandlers {
  answer(call: RelayedCall): Promise<Answer>;
  /** A hook has given up, or a slot is out of order. */
  onLate(): void;
}

interface Slot {
  fifo: Deno.FsFile;
  ticket: string;
}

/** A directory of FIFOs, open and served. */
export class Fifos {
  readonly #slots = new Map<string, Slot>();
  /** The daemon's own way to write to `ring`. */
  #bell: Deno.FsFile | undefined;
  #isClosed = false;
  #taken = new Set<string | undefined>();

  private constructor(readonly directory: string, private readonly handlers: FifoHandlers) {}

  /** Makes the directory and its FIFOs, and serves them until `close`. */
  static async open(directory: string, env: Env, handlers: FifoHandlers): Promise<Fifos> {
    const fifos = new Fifos(directory, handlers);
    const names = Array.from({ length: RELAY_SLOTS }, (_, slot) => String(slot));
    try {
      Deno.mkdirSync(`${directory}/requests`, { recursive: true, mode: 0o700 });
      // Deno cannot make a FIFO.
      const options = { env, cwd: directory, timeoutMs: MKFIFO_MS };
      const { code, stderr } = await runTool("mkfifo", ["-m", "600", "ring", ...names], options);
      if (code !== 0) throw new Error(stderr.trim().split("\n", 1)[0]);
      for (const name of names) {
        fifos.#slots.set(name, { fifo: fifos.#open(name), ticket: "" });
        fifos.#free(name);
      }
      fifos.#listen().catch(handlers.onLate);
      return fifos;
    } catch (error) {
      fifos.close();
      throw error;
    }
  }

  /** Whether `requests` is gone, or a slot has been with one hook since this was last asked, as with a killed hook. */
  isOutOfOrder(): boolean {
    const [folder, before] = [`${this.directory}/requests`, this.#taken];
    if (!statIfPresent(folder)) return true;
    const requests = [...Deno.readDirSync(folder)];
    this.#taken = new Set(requests.map(({ name }) => this.#slots.get(name)?.ticket));
    return [...this.#taken].some((ticket) => before.has(ticket));
  }

  /** Closes the FIFOs and removes their directory. A hook that still waits goes on to `muxbus hook`. */
  close(): void {
    this.#isClosed = true;
    for (const { fifo } of this.#slots.values()) fifo.close();
    this.#slots.clear();
    try {
      // A read that waits cannot be cancelled.
      this.#bell?.writeSync(encoder.encode("close\n"));
      this.#bell?.close();
      Deno.removeSync(this.directory, { recursive: true });
    } catch {
      // The next daemon removes what is left.
    }
  }

  #open(name: string): Deno.FsFile {
    return Deno.openSync(`${this.directory}/${name}`, { read: true, write: true });
  }

  async #listen(): Promise<void> {
    this.#bell = this.#open("ring");
    const ring = this.#open("ring");
    try {
      for await (const line of receiveLines(ring, MAX_RING)) {
        if (this.#isClosed) return;
        const [word, name = ""] = String(line).split(" ");
        if (word === "call") this.#serve(name).catch(this.handlers.onLate);
        else if (word === "free") this.#free(name);
        else this.handlers.onLate();
      }
    } finally {
      ring.close();
    }
  }

  async #serve(name: string): Promise<void> {
    const slot = this.#slots.get(name);
    const call = slot && readRequest(`${this.directory}/requests/${name}`, slot.ticket);
    const line = encoder.encode(`${call ? lineOf(await this.handlers.answer(call)) : "declined"}\n`);
    this.#slots.get(name)?.fifo.writeSync(line.length > MAX_REPLY ? encoder.encode("unfinished\n") : line);
  }

  #free(name: string): void {
    const slot = this.#slots.get(name);
    if (!slot) return;
    slot.ticket = crypto.randomUUID();
    slot.fifo.writeSync(encoder.encode(`${slot.ticket}\n`));
    removeIfPresent(`${this.directory}/requests/${name}`);
  }
}

function lineOf(answer: Answer): string {
  return answer.outcome === "answered" ? `=${answer.reply ? JSON.stringify(answer.reply) : ""}` : answer.outcome;
}
