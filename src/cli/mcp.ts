import { serveMcp } from "../mcp/server.ts";
import { isTerminal } from "../platform/stdio.ts";
import { defineCommand } from "./definition.ts";

export default defineCommand({
  brief: "Serve the bus as MCP tools, on standard input and output",
  details: "It is for editors and agents that have no hooks, or whose shell is sandboxed. The client\n" +
    "starts it. The session is listed as an agent, and its claims end with it.",
  examples: ["muxbus mcp"],
  flags: {},
  async run(cli): Promise<void> {
    if (isTerminal("stdin")) cli.notice("waiting for an MCP client; `muxbus setup --mcp` has your agents start this");
    await serveMcp(cli.context);
  },
});
