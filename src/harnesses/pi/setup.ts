import type { HarnessSetup } from "../setup.ts";

/** How `muxbus setup` configures pi. */
export const SETUP: HarnessSetup = {
  directory: { variable: "PI_CODING_AGENT_DIR", usual: ".pi/agent" },
  sharesName: true,
  jsonExtras: [],
  samplePrompt: { type: "prompt", session: "doctor", text: "hello" },
  hooks: ({ plugin }) => plugin("extensions/muxbus.js", "extension.js"),
  // It asks before no command.
  allowList: () => [],
  // By default, a server's tools can be reached only from a script.
  mcp: ({ mcp: { jsonEntry, command, args } }) => [
    jsonEntry("mcp.json", ["mcpServers"], { command, args, exposure: "direct" }),
  ],
  skills: "skills",
  steps: ["restart pi"],
};
