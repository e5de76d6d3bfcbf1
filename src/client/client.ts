import { BusError } from "../platform/errors.ts";
import { withDeadline } from "../platform/timers.ts";
import { closeQuietly, connectSocket, writeAll } from "../platform/unix_socket.ts";
import { receiveLines } from "./lines.ts";
import type { WireError } from "./protocol.ts";

const REPLY_MS = 15_000;

/** One connection to a daemon. */
export class Client {
  readonly #connection: Deno.Conn;
  readonly #lines: AsyncIterator<unknown>;
  readonly #path: string;

  private constructor(connection: Deno.Conn, path: string) {
    this.#connection = connection;
    this.#lines = receiveLines(connection, Infinity);
    this.#path = path;
  }

  /** Connects to the daemon at `path`. Undefined if there is none. */
  static async connect(path: string): Promise<Client | undefined> {
    const connection = await connectSocket(path);
    return connection && new Client(connection, path);
  }

  /** Sends a request and returns its result. Throws the daemon's error, `daemon_lost` or `daemon_silent`. */
  async request<T>(method: string, params: unknown, deadlineMs: number = REPLY_MS): Promise<T> {
    const exchange = async (): Promise<{ result: T } | undefined> => {
      const line = new TextEncoder().encode(`${JSON.stringify({ id: "1", method, params })}\n`);
      await writeAll(this.#connection, line).catch(() => {});
      return await this.read();
    };
    const reply = await withDeadline(
      exchange(),
      deadlineMs,
      () =>
        new BusError("daemon_silent", `the daemon at ${this.#path} does not answer`, {
          hint: "it may be suspended: resume or end it",
        }),
    );
    if (reply) return reply.result;
    throw new BusError("daemon_lost", `the daemon at ${this.#path} went away`, { hint: "try again" });
  }

  /** The next line from the daemon, or undefined once it has gone. Throws if the line is an error. */
  async read<T>(): Promise<T | undefined> {
    const { done, value } = await this.#lines.next();
    if (done) return undefined;
    let message: T & { error?: WireError };
    try {
      message = JSON.parse(String(value));
    } catch {
      // Only a daemon that died in the middle of a line leaves half of one.
      return undefined;
    }
    if (!message?.error) return message;
    const { code, message: text, ...details } = message.error;
    throw new BusError(code, text ?? `the daemon answered ${code}`, { details });
  }

  /** Ends the connection. */
  close(): void {
    closeQuietly(this.#connection);
  }
}
