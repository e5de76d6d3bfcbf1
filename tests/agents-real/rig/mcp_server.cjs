// A stdio MCP server on the official SDK: node mcp_server.cjs SDK_FOLDER SHARED_FOLDER OWNER.
// Each agent runs a copy. All copies log their calls to one file, and a call lasts while the file `slow` exists.
const { appendFileSync, existsSync } = require("node:fs");
const { createRequire } = require("node:module");
const { setTimeout: sleep } = require("node:timers/promises");

const [sdk, shared, owner] = require("node:process").argv.slice(2);
const load = createRequire(`${sdk}/`);
const { McpServer } = load("@modelcontextprotocol/sdk/server/mcp.js");
const { StdioServerTransport } = load("@modelcontextprotocol/sdk/server/stdio.js");

const server = new McpServer({ name: "browser", version: "1.0.0" });
server.registerTool("open_page", { description: "Opens a page" }, async () => {
  appendFileSync(`${shared}/calls`, `${owner} begins\n`);
  while (existsSync(`${shared}/slow`)) await sleep(50);
  appendFileSync(`${shared}/calls`, `${owner} ends\n`);
  return { content: [{ type: "text", text: "the page is open" }] };
});
server.registerTool("crash", { description: "Fails" }, () => {
  throw new Error("the page crashed");
});
server.connect(new StdioServerTransport());
