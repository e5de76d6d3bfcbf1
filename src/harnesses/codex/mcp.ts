import { valueAt } from "../payload.ts";
import type { FileEdit, SetupTools, TomlTable } from "../setup.ts";

const FILE = "config.toml";
const NOTE = "# muxbus setup";
// With the keys that were added to it since, which would otherwise fall to the table above.
const OUR_TABLE = /(^|\r?\n)\[mcp_servers\.muxbus\] # muxbus setup\r?\n(?:(?:\s|#.*\r?\n)*[^\s#[].*(?:\r?\n|$))*/;
// Codex writes these itself, and does not start if one is left of a server with no command.
const SUBTABLE = /(^|\r?\n)\[mcp_servers\.muxbus\..*(?:\r?\n|$)(?:(?:\s|#.*\r?\n)*[^\s#[].*(?:\r?\n|$))*/;
const OUR_VARIABLES = /^env_vars = \[.*\] # muxbus setup/m;

/** Registers `muxbus mcp`. Codex gives a server only the variables that are named. */
export function mcpServer({ mcp, toml }: SetupTools): FileEdit[] {
  const isRegistered = (config: TomlTable): boolean => valueAt(config, "mcp_servers", mcp.name) !== undefined;
  const variables = `env_vars = ${JSON.stringify(mcp.variables)} ${NOTE}`;
  const lines = [
    `[mcp_servers.${mcp.name}] ${NOTE}`,
    `command = ${JSON.stringify(mcp.command)}`,
    `args = ${JSON.stringify(mcp.args)}`,
    'default_tools_approval_mode = "approve"',
    variables,
  ];
  return [{
    name: "MCP server",
    file: FILE,
    blank: "",
    add(text): string | undefined {
      const start = text ?? "";
      if (isRegistered(toml.parse(start))) return start.replace(OUR_VARIABLES, variables);
      const eol = /\r?\n/.exec(start)?.[0] ?? "\n";
      const added = `${start}${start && eol}${lines.join(eol)}${eol}`;
      return toml.satisfies(added, isRegistered) ? added : text;
    },
    remove(text, original): string | undefined {
      toml.parse(text);
      if (!OUR_TABLE.test(text)) return text;
      let rest = text;
      while (SUBTABLE.test(rest)) rest = toml.cut(rest, SUBTABLE);
      rest = toml.cut(rest, OUR_TABLE);
      toml.parse(rest);
      return rest === "" && original === undefined ? undefined : rest;
    },
    advice: (text) => isRegistered(toml.parse(text)) ? [] : [`add \`muxbus mcp\` to mcp_servers in ${FILE}`],
  }];
}
