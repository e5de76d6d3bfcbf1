import { closeQuietly, writeAll } from "../../platform/unix_socket.ts";

/** The most bytes that may wait for a client to read them. */
export const MAX_BACKLOG: number = 8 * 1024 * 1024;

const encoder = new TextEncoder();

/** Writes JSON lines to a connection in order, without ever holding up the sender. */
export class LineWriter {
  readonly #connection: Deno.Conn;
  readonly #broken = new AbortController();
  #queue: Uint8Array[] = [];
  #backlog = 0;
  #writing: Promise<void> | undefined;

  constructor(connection: Deno.Conn) {
    this.#connection = connection;
  }

  /** Aborts when the client can no longer be written to. */
  get broken(): AbortSignal {
    return this.#broken.signal;
  }

  /** How many bytes the client has not taken yet. */
  get backlog(): number {
    return this.#backlog;
  }

  /** Queues one line. */
  send(message: unknown): void {
    if (this.broken.aborted) return;
    const bytes = encoder.encode(`${JSON.stringify(message)}\n`);
    this.#queue.push(bytes);
    this.#backlog += bytes.length;
    this.#writing ??= this.#write();
  }

  /** Forgets the lines that have not begun to go out. */
  discard(): void {
    for (const bytes of this.#queue.splice(0)) this.#backlog -= bytes.length;
  }

  /** Resolves once everything queued has gone out, or never will. */
  async flushed(): Promise<void> {
    await this.#writing;
  }

  /** Finds out whether the client has gone. Its end of input says nothing, since it may have closed only that half. */
  async probe(): Promise<void> {
    if (!this.#writing) await this.#connection.write(new Uint8Array()).catch(() => this.close());
  }

  /** Closes the connection. */
  close(): void {
    this.#broken.abort();
    closeQuietly(this.#connection);
  }

  async #write(): Promise<void> {
    try {
      for (let bytes; (bytes = this.#queue.shift());) {
        await writeAll(this.#connection, bytes);
        this.#backlog -= bytes.length;
      }
    } catch {
      this.close();
    }
    this.#writing = undefined;
  }
}
