import { readLines } from "./lines.ts";

const FLUSH_CHARS = 256 * 1024;

/** Lines kept on disk, because there may be too many for memory. */
export class Spool {
  readonly #file: Deno.FsFile;
  #pending = "";
  #size = 0;

  /** Spools into a new, private file at `path`, or else into one that has no name and so cannot be left behind. */
  constructor(path?: string) {
    const name = path ?? Deno.makeTempFileSync({ prefix: "muxbus" });
    this.#file = Deno.openSync(name, { read: true, write: true, createNew: path !== undefined, mode: 0o600 });
    if (path === undefined) Deno.removeSync(name);
  }

  /** Adds a line. */
  add(line: string): void {
    this.#pending += `${line}\n`;
    if (this.#pending.length > FLUSH_CHARS) this.flush();
  }

  /** Writes out what was added. Returns the offset at which the next line will begin. */
  flush(): number {
    const bytes = new TextEncoder().encode(this.#pending);
    this.#pending = "";
    this.#file.seekSync(this.#size, Deno.SeekMode.Start);
    for (let done = 0; done < bytes.length;) done += this.#file.writeSync(bytes.subarray(done));
    return this.#size += bytes.length;
  }

  /** The lines between two offsets. */
  lines(start: number = 0, end: number = this.flush()): Generator<string, void> {
    return readLines({
      readSync: (buffer) => {
        if (start >= end) return null;
        this.#file.seekSync(start, Deno.SeekMode.Start);
        const read = this.#file.readSync(buffer.subarray(0, end - start));
        start += read ?? 0;
        return read;
      },
    });
  }

  /** Forgets every line. */
  clear(): void {
    this.#file.truncateSync(0);
    [this.#pending, this.#size] = ["", 0];
  }

  /** Returns once every line is on the disk. */
  sync(): void {
    this.flush();
    this.#file.syncSync();
  }

  /** Closes the file. */
  close(): void {
    this.#file.close();
  }
}
