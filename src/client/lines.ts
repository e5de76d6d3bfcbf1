const NEWLINE = 0x0a;

/** Stands for a line that was over the limit. */
export const TOO_LONG: unique symbol = Symbol("too long");

/** Cuts a stream of bytes into lines. A line over the limit is reported once, and the rest of it is dropped. */
export class LineSplitter {
  readonly #limit: number;
  readonly #decoder = new TextDecoder();
  #text = "";
  #size = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** The lines that `chunk` completes. */
  push(chunk: Uint8Array): (string | typeof TOO_LONG)[] {
    const lines: (string | typeof TOO_LONG)[] = [];
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const part = chunk.subarray(start, newline < 0 ? chunk.length : newline);
      const fitted = this.#size <= this.#limit;
      this.#size += part.length;
      if (this.#size <= this.#limit) this.#text += this.#decoder.decode(part, { stream: true });
      else if (fitted) lines.push(TOO_LONG);
      if (newline < 0) break;
      lines.push(...this.#take());
      start = newline + 1;
    }
    return lines;
  }

  /** The last line, if the stream ended without a line feed. */
  end(): string[] {
    return this.#size > 0 ? this.#take() : [];
  }

  #take(): string[] {
    const line = this.#text + this.#decoder.decode();
    const lines = this.#size <= this.#limit ? [line] : [];
    this.#text = "";
    this.#size = 0;
    return lines;
  }
}

/** The lines that arrive on a connection, until it ends or breaks. */
export async function* receiveLines(
  connection: Pick<Deno.Conn, "read">,
  limit: number,
): AsyncGenerator<string | typeof TOO_LONG> {
  const splitter = new LineSplitter(limit);
  const buffer = new Uint8Array(16 * 1024);
  for (let read; (read = await connection.read(buffer).catch(() => null)) !== null;) {
    yield* splitter.push(buffer.subarray(0, read));
  }
  yield* splitter.end();
}
