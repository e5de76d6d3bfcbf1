import assert from "node:assert/strict";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Program } from "../hook/program_driver.ts";
import { quote, type Sandbox } from "../support/e2e.ts";

/** The SDK's own client, on a `muxbus mcp`. */
export class McpClient {
  readonly sdk: Client;
  readonly transport: StdioClientTransport;

  private constructor(bus: Sandbox, name: string, [command, ...args]: string[], env = {}, options = {}) {
    this.sdk = new Client({ name, version: "1" }, options);
    this.transport = new StdioClientTransport({ command: command!, args, cwd: bus.cwd, env: { ...bus.env, ...env } });
  }

  /** Starts a server. `options` are the SDK's. */
  static async start(bus: Sandbox, name: string, env = {}, options = {}): Promise<McpClient> {
    return await new McpClient(bus, name, [join(bus.bin, "muxbus"), "mcp"], env, options).#connect();
  }

  /** Has a stand-in for an agent start the server, and talks to that through two named pipes. */
  static async inside(bus: Sandbox, program: Program, name: string, prefix = ""): Promise<McpClient> {
    const [input, output] = ["in", "out"].map((end) => quote(join(bus.root, `${crypto.randomUUID()}.${end}`)));
    await bus.sh(`mkfifo ${input} ${output}`);
    await program.order({ line: `${prefix} muxbus mcp <${input} >${output}`, background: true });
    return await new McpClient(bus, name, ["sh", "-c", `cat ${output} & cat >${input}; wait`]).#connect();
  }

  /** The text of a call that must succeed. */
  ok(name: string, args: Record<string, unknown> = {}, options = {}): Promise<string> {
    return this.#call(name, args, false, options);
  }

  /** The text of a call that must fail. */
  fails(name: string, args: Record<string, unknown> = {}): Promise<string> {
    return this.#call(name, args, true, {});
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.sdk.close();
  }

  async #connect(): Promise<this> {
    await this.sdk.connect(this.transport);
    await this.sdk.listTools();
    return this;
  }

  async #call(name: string, args: Record<string, unknown>, mustFail: boolean, options: object): Promise<string> {
    const { content, isError } = await this.sdk.callTool({ name, arguments: args }, options);
    const [{ text }] = content as [{ text: string }];
    assert.equal(isError, mustFail, text);
    return text;
  }
}
