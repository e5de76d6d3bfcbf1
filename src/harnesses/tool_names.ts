// How the programs name the tool `open` of the MCP server `web-browser`:
//
// | Program     | Name                   |
// | ----------- | ---------------------- |
// | Claude Code | mcp__web-browser__open |
// | Codex       | mcp__web_browser__open |
// | Gemini CLI  | mcp_web-browser_open   |
// | opencode    | web-browser_open       |
// | Copilot CLI | web-browser-open       |
// | pi          | mcp__web_browser__open |
// | Qwen Code   | mcp__web-browser__open |

const MAX_TOOL_NAME = 200;

/** Every program's name for a server's tool, and for the whole server the name that Claude Code's permissions use. */
export function mcpToolNames(server: string, tool: string): string[] {
  return [`mcp__${server}__${tool}`, `mcp_${server}_${tool}`, `${server}_${tool}`, `mcp__${server}`];
}

/** The names of a tool that is called `SERVER_TOOL`, in which any `joint` may be the one between the two. */
export function joinedToolNames(joined: string, joint: string = "_"): string[] {
  const parts = joined.slice(0, MAX_TOOL_NAME).split(joint);
  return parts.slice(1).flatMap((_, last) =>
    mcpToolNames(parts.slice(0, last + 1).join(joint), parts.slice(last + 1).join(joint))
  );
}

/** The names of a tool that is called `mcp__SERVER__TOOL`. A plugin's server, `plugin_PLUGIN_SERVER`, goes by its own name too. */
export function prefixedToolNames(name: string = ""): string[] {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name.slice(0, MAX_TOOL_NAME)) ?? [];
  if (!server || !tool) return [name];
  const inPlugin = /^plugin_[^_]+_(.+)$/.exec(server)?.[1];
  return [server, ...inPlugin ? [inPlugin] : []].flatMap((each) => mcpToolNames(each, tool));
}
