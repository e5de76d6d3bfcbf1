// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { closeQuietly, connectSocket, writeAll } from "../../src/platform/unix_socket.ts";
import type { Process, ProcessOptions } from "./process.ts";
import type { Sandbox } from "./sandbox.ts";
import { until } from "./until.ts";

/** A raw client of the socket protocol. It reads only when asked to. */
export class Peer {
  readonly connection: Deno.Conn;
  #decoder = new TextDecoder();
  #text = "";

  constructor(connection: Deno.Conn) {
    this.connection = connection;
  }

  /** Connects as soon as something listens on `path`. */
  static async connect(path: string): Promise<Peer> {
    return new Peer(await until(() => connectSocket(path), `a listener on ${path}`));
  }

  /** Writes text as it is. */
  write(text: string): Promise<void> {
    return writeAll(this.connection, new TextEncoder().encode(text));
  }

  /** Writes each message as a line, all at once. */
  send(...messages: unknown[]): Promise<void> {
    return this.write(messages.map((message) => `${JSON.stringify(message)}\n`).join(""));
  }

  /** The next line, or undefined once the other side has closed. */
  async line(): Promise<string | undefined> {
    const buffer = new Uint8Array(64 * 1024);
    while (!this.#text.includes("\n")) {
      const read = await this.connection.read(buffer).catch(() => null);
      if (read === null) return undefined;
      this.#text += this.#decoder.decode(buffer.subarray(0, read), { stream: true });
    }
    const line = this.#text.slice(0, this.#text.indexOf("\n"));
    this.#text = this.#text.slice(line.length + 1);
    return line;
  }

  /** The next line, parsed. */
  async read(): Promise<any> {
    const line = await this.line();
    return line && JSON.parse(line);
  }

  /** Sends a request and returns the whole reply. */
  async ask(method: string, params?: unknown): Promise<any> {
    await this.send({ id: 1, method, params });
    return await this.read();
  }

  /** Sends a request that must succeed, and returns its result. */
  async call(method: string, params?: unknown): Promise<any> {
    const reply = await this.ask(method, params);
    assert.ok(reply?.result, `${method} gave ${JSON.stringify(reply)}`);
    return reply.result;
  }

  close(): void {
    closeQuietly(this.connection);
  }
}

/** Runs `body` with a function that connects peers, and then closes them. */
export async function withPeers(path: string, body: (connect: () => Promise<Peer>) => Promise<void>): Promise<void> {
  const peers: Peer[] = [];
  try {
    await body(async () => {
      const peer = await Peer.connect(path);
      peers.push(peer);
      return peer;
    });
  } finally {
    for (const peer of peers) peer.close();
  }
}

/** Starts a daemon in the foreground and waits until it listens. */
export async function serve(bus: Sandbox, options?: ProcessOptions): Promise<Process> {
  const daemon = bus.spawn(["serve"], options);
  await daemon.waitFor("listening on");
  return daemon;
}
