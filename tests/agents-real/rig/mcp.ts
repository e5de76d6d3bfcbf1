import { dirname, join } from "node:path";
import { ROOT } from "../../../scripts/lib/project.ts";
import type { Sandbox } from "../../support/e2e.ts";
import type { Agent } from "./agent.ts";
import type { Step } from "./model.ts";

/** The server's name in each agent's settings. The programs differ in what they make of its hyphen. */
export const SERVER = "web-browser";

/** Registers the server of mcp_server.cjs with an agent, which then calls its tools with no dialog. */
export async function addServer(agent: Agent, bus: Sandbox, owner: string): Promise<void> {
  const command = join(bus.bin, "node");
  const args = [join(import.meta.dirname!, "mcp_server.cjs"), join(ROOT, ".tools", "mcp"), bus.root, owner];
  for (const [name, added] of Object.entries(agent.driver.server(SERVER, { command, args }))) {
    const path = join(bus.home, name);
    const old = await Deno.readTextFile(path).catch(() => "");
    const text = typeof added === "string"
      ? old + added
      : JSON.stringify({ ...JSON.parse(old || "{}"), ...added }, null, 2);
    await Deno.mkdir(dirname(path), { recursive: true });
    await Deno.writeTextFile(path, text);
  }
}

/** A call of one of a server's tools, under the name that the agent gives it. */
export function useTool({ driver }: Agent, tool: string, input = {}, server = SERVER): Step {
  return { call: driver.tools.mcp(server, tool, input) };
}
