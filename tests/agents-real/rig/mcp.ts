import { join } from "node:path";
import { ROOT } from "../../../scripts/lib/project.ts";
import type { Sandbox } from "../../support/e2e.ts";
import type { Agent } from "./agent.ts";
import { scripted } from "./drivers/codex.ts";
import type { Step } from "./model.ts";

/** The server's name in each agent's settings. The programs differ in what they make of its hyphen. */
export const SERVER = "web-browser";

/** Registers the server of mcp_server.cjs with an agent, which then calls its tools with no dialog. */
export async function addServer(agent: Agent, bus: Sandbox, owner: string): Promise<void> {
  const command = join(bus.bin, "node");
  const args = [join(import.meta.dirname!, "mcp_server.cjs"), join(ROOT, ".tools", "mcp"), bus.root, owner];
  const merge = async (path: string, fields: object) => {
    const old = JSON.parse(await Deno.readTextFile(path).catch(() => "{}"));
    await Deno.writeTextFile(path, JSON.stringify({ ...old, ...fields }, null, 2));
  };
  await Deno.mkdir(agent.configDir, { recursive: true });
  const settings = join(agent.configDir, "settings.json");
  switch (agent.name) {
    case "claude":
      await merge(join(bus.home, ".claude.json"), { mcpServers: { [SERVER]: { command, args } } });
      return await merge(settings, { permissions: { allow: [`mcp__${SERVER}`] } });
    case "codex": {
      const table = `\n[mcp_servers.${SERVER}]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\n`;
      const text = `${table}default_tools_approval_mode = "approve"\n`;
      return await Deno.writeTextFile(join(agent.configDir, "config.toml"), text, { append: true });
    }
    case "gemini":
      return await merge(settings, { mcpServers: { [SERVER]: { command, args, trust: true } } });
    case "opencode":
      return await merge(join(agent.configDir, "opencode.json"), {
        mcp: { [SERVER]: { type: "local", command: [command, ...args] } },
      });
  }
}

/** A call of one of a server's tools, under the name that the agent gives it. */
export function useTool({ name }: Agent, tool: string, input = {}, server = SERVER): Step {
  if (name === "codex") return { call: scripted(`mcp__${server.replace("-", "_")}__${tool}`, input) };
  const names = { claude: `mcp__${server}__${tool}`, gemini: `mcp_${server}_${tool}`, opencode: `${server}_${tool}` };
  return { call: { name: names[name], input } };
}
