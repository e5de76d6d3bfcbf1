import { RELAY_FORMAT, RELAY_SLOTS, RELAY_WAIT_MS, RELAYED_VARIABLES } from "../client/relay.ts";
import type { FileEdit } from "../harnesses/setup.ts";
import { SECOND } from "../platform/duration.ts";
import { readAsset } from "./assets.ts";
import { RELAY_SCRIPT } from "./hook_command.ts";
import { MARK, ownFile } from "./own_file.ts";

/** The script that a coding agent's hook command sources. */
export function relayScript(kind: string): FileEdit {
  const variables = RELAYED_VARIABLES.map((name) => `\${${name}+"${name}=$${name}"}`).join(" ");
  const lines = [
    `# ${MARK}`,
    `kind=${kind} format=${RELAY_FORMAT} slots=${RELAY_SLOTS} seconds=${RELAY_WAIT_MS / SECOND}`,
    `print_variables() { printf '%s\\0' ${variables}; }`,
    "",
    readAsset("setup/assets/relay.sh"),
  ];
  return ownFile("relay", RELAY_SCRIPT, lines.join("\n"));
}

/** The text of a coding agent's plugin, after that of the `runHook` which it calls. */
export function pluginWithRelay(kind: string, plugin: string): string {
  const relay = { kind, format: RELAY_FORMAT, waitMs: RELAY_WAIT_MS, variables: RELAYED_VARIABLES };
  const lines = [`// ${MARK}`, `const RELAY = ${JSON.stringify(relay)};`, "", readAsset("setup/assets/call_hook.js")];
  return [...lines, plugin].join("\n");
}
