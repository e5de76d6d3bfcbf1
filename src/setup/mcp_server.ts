import type { FileEdit, JsonDocument, JsonPath, McpTools } from "../harnesses/setup.ts";
import { PID_VARIABLES_BEFORE_PANE } from "../harnesses/variables.ts";
import { MULTIPLEXERS } from "../panes/adapters.ts";
import { JOB_VARIABLES, NAME_VARIABLES, PID_VARIABLES, THREAD_VARIABLES } from "../platform/caller_variables.ts";
import { HOME_VARIABLES } from "../platform/state_dir.ts";
import { jsonFile } from "./json_file.ts";

const NAME = "muxbus";
const BUS_SETTINGS = "STORE STORE_TOKEN HOST SOCKET NOTIFY NOTIFY_AFTER MAX_AGE RUN_ID LEASE_INSIDE".split(" ");

/** What a harness needs to register `muxbus mcp`. */
export const MCP_TOOLS: McpTools = {
  name: NAME,
  command: "muxbus",
  args: ["mcp"],
  variables: [
    ...HOME_VARIABLES,
    ...BUS_SETTINGS.map((suffix) => `MUXBUS_${suffix}`),
    "HERDLET_SOCKET",
    ...NAME_VARIABLES,
    ...JOB_VARIABLES,
    ...PID_VARIABLES,
    ...PID_VARIABLES_BEFORE_PANE,
    ...THREAD_VARIABLES,
    ...new Set(MULTIPLEXERS.flatMap(({ variables }) => [...variables.server, ...variables.personal])),
  ],
  jsonEntry,
};

/** A server of that name which the user has registered is left as it is, and outlasts an uninstall. */
function jsonEntry(file: string, servers: JsonPath, entry: unknown): FileEdit {
  const path = [...servers, NAME];
  return jsonFile("MCP server", file, {
    add: (json) => json.get(path) === undefined ? json.insert(path, entry) : json,
    remove(json, original): JsonDocument {
      // With no backup, setup either made the file or never changed it.
      const isOurs = original.text
        ? json.get(path) !== undefined && original.get(path) === undefined
        : JSON.stringify(json.get(path)) === JSON.stringify(entry);
      return isOurs ? json.takeOut(path, original) : json;
    },
  });
}
