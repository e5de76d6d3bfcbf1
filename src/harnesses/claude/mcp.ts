import type { FileEdit, JsonDocument, SetupTools } from "../setup.ts";

const ALLOW = ["permissions", "allow"];

/** Registers `muxbus mcp` for every project, and lets its tools run unasked. */
export function mcpServer({ mcp, jsonFile, isDirectoryMoved }: SetupTools): FileEdit[] {
  const { name, command, args } = mcp;
  const rule = `mcp__${name}`;
  return [
    // This file lies beside the usual config directory, but inside one that was moved.
    mcp.jsonEntry(`${isDirectoryMoved ? "" : "../"}.claude.json`, ["mcpServers"], { type: "stdio", command, args }),
    jsonFile("MCP tools", "settings.json", {
      add: (json) => json.list(ALLOW).includes(rule) ? json : json.append(ALLOW, rule),
      remove(json, original): JsonDocument {
        const index = original.list(ALLOW).includes(rule) ? -1 : json.list(ALLOW).indexOf(rule);
        return index < 0 ? json : json.takeOut([...ALLOW, index], original);
      },
    }),
  ];
}
