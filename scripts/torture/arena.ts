import { join } from "node:path";
import type { Sandbox } from "../../tests/support/sandbox.ts";
import type { Entry } from "./checker/history.ts";
import { Client } from "./client.ts";

/** A sandbox, the clients that run in it, and the history of what they saw. */
export class Arena {
  readonly sandbox: Sandbox;
  /** Whatever has not ended yet. Only these and the sandbox's daemon are ever signalled. */
  readonly clients: Set<Client> = new Set();
  readonly historyPath: string;
  readonly #counts = new Map<string, number>();
  #closed = false;

  constructor(sandbox: Sandbox, historyPath: string) {
    this.sandbox = sandbox;
    this.historyPath = historyPath;
  }

  /** Adds a line to the history. */
  record(entry: Entry): void {
    if (!this.#closed) Deno.writeTextFileSync(this.historyPath, `${JSON.stringify(entry)}\n`, { append: true });
  }

  /** A word that this run has not used before. */
  unique(prefix: string): string {
    return `${prefix}${this.count("names")}`;
  }

  /** How often this run has counted `what`, this time included. */
  count(what: string): number {
    const count = (this.#counts.get(what) ?? 0) + 1;
    this.#counts.set(what, count);
    return count;
  }

  /** Starts muxbus, and records how it ends. */
  start(args: string[], variables: Record<string, string> = {}): Client {
    if (this.#closed) throw new Error("the run has ended");
    const { bin, cwd, env } = this.sandbox;
    const client = new Client(join(bin, "muxbus"), args, { cwd, env: { ...env, ...variables } });
    this.clients.add(client);
    void client.ended.then((ending) => {
      this.clients.delete(client);
      this.record({ type: "command", args, start: client.start, ...ending, stderr: client.stderr });
    });
    return client;
  }

  /** Ends every process, and removes the sandbox. */
  async close(): Promise<void> {
    this.#closed = true;
    for (const client of this.clients) client.signal("SIGKILL", true);
    await Promise.all([...this.clients].map((client) => client.ended));
    await this.sandbox.dispose();
  }
}
