import { sleep } from "../../src/platform/timers.ts";

/** A bad network: it passes TCP on to a loopback port, late or not at all. */
export class Relay {
  /** How long each request is held up. */
  delayMs = 0;
  /** Passes nothing on. */
  stalled = false;
  /** How many of the next commits reach the server and get no reply. */
  repliesToDrop = 0;
  /** Runs after the server has answered such a commit, and before the client finds out. */
  onDrop: () => unknown = () => {};
  readonly #listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  readonly url = `http://127.0.0.1:${this.#listener.addr.port}`;
  readonly #open = new Set<Deno.Conn>();

  constructor(port: number) {
    (async () => {
      for await (const client of this.#listener) void this.#serve(client, port);
    })();
  }

  close(): void {
    this.#listener.close();
    for (const connection of this.#open) this.#end(connection);
  }

  async #serve(client: Deno.Conn, port: number): Promise<void> {
    this.#open.add(client);
    const server = await Deno.connect({ hostname: "127.0.0.1", port }).catch(() => undefined);
    if (!server) return this.#end(client);
    this.#open.add(server);
    let doomed = false;
    const requests = pump(client, server, async (text) => {
      if (this.repliesToDrop > 0 && text.includes("/atomic_write") && (doomed = true)) this.repliesToDrop--;
      if (this.delayMs) await sleep(this.delayMs);
      return !this.stalled;
    });
    const replies = pump(server, client, async () => {
      if (!doomed) return true;
      await this.onDrop();
      throw new Error("dropped");
    });
    await Promise.race([requests, replies]).catch(() => {});
    this.#end(client);
    this.#end(server);
  }

  #end(connection: Deno.Conn): void {
    if (this.#open.delete(connection)) connection.close();
  }
}

async function pump(from: Deno.Conn, to: Deno.Conn, passes: (text: string) => Promise<boolean>): Promise<void> {
  const buffer = new Uint8Array(65536);
  for (let size; (size = await from.read(buffer)) !== null;) {
    if (!await passes(new TextDecoder().decode(buffer.subarray(0, size)))) continue;
    for (let sent = 0; sent < size;) sent += await to.write(buffer.subarray(sent, size));
  }
}
