import { join } from "node:path";
import type { Harness } from "../harnesses/harness.ts";
import type { FileEdit, SetupTools } from "../harnesses/setup.ts";
import { firstSet } from "../platform/env.ts";
import { stateDir } from "../platform/state_dir.ts";
import { ALLOWED_COMMANDS, commandsUnder, RETIRED_COMMANDS } from "./allowed_commands.ts";
import { readAsset } from "./assets.ts";
import { commandHooks } from "./command_hooks.ts";
import { directCommand, hookCommand } from "./hook_command.ts";
import { checkJsonExtras } from "./json_extras.ts";
import { jsonFile } from "./json_file.ts";
import { configDirectory, isMuxbus, linkedNames, type SetupCaller } from "./locations.ts";
import { MCP_TOOLS } from "./mcp_server.ts";
import { MARK, ownFile } from "./own_file.ts";
import { pluginWithRelay, relayScript } from "./relay_files.ts";
import { type Extras, readReceipt } from "./receipt.ts";
import { TOML_TOOLS } from "./toml_text.ts";

/** One of a coding agent's files, and the edits that setup makes in it. */
export interface SettingsFile {
  path: string;
  parts: FileEdit[];
  /** Throws `bad_settings` for a text that setup can edit, but the agent's own parser refuses. */
  check(text: string | undefined): void;
}

/** The files that connect a coding agent to the bus: its hooks, allow-list and sandbox, and the skill. */
export function settingsFiles(harness: Harness, caller: SetupCaller, { tmux, mcp }: Extras): SettingsFile[] {
  const { setup } = harness;
  const tools = toolsFor(harness, caller, Boolean(tmux));
  const hooks = setup.hooks(tools);
  const parts = [
    hooks,
    ...setup.allowList(tools),
    ...setup.sandbox ? [setup.sandbox(tools)] : [],
    ...mcp && setup.mcp ? setup.mcp(tools) : [],
    skillFile("skill", setup.skills, "SKILL.md"),
    skillFile("skill for leads", setup.skills, "LEAD.md"),
    ...hooks.isPlugin ? [] : [relayScript(harness.kind)],
  ];
  return [...new Set(parts.map(({ file }) => file))].map((file) => ({
    path: join(configDirectory(harness, caller), file),
    parts: parts.filter((part) => part.file === file),
    check(text): void {
      if (text && /\.jsonc?$/.test(file)) checkJsonExtras(text, harness.kind, setup.jsonExtras);
    },
  }));
}

/** The mark is added here, so that setup never takes a copy that a skill installer made for its own. */
function skillFile(name: string, folder: string, file: string): FileEdit {
  return ownFile(name, `${folder}/muxbus/${file}`, `${readAsset(`../skills/muxbus/${file}`)}\n<!-- ${MARK} -->\n`);
}

function toolsFor(harness: Harness, caller: SetupCaller, allowTmux: boolean): SetupTools {
  const { kind, setup } = harness;
  const receipt = readReceipt(configDirectory(harness, caller));
  const links = linkedNames(caller);
  // Such a name may now be the program that muxbus replaced, which nobody has allowed.
  const formerLinks = receipt.links.filter((name) => !links.includes(name));
  const busCommands = [...ALLOWED_COMMANDS, ...commandsUnder(links)];
  return {
    allowedCommands: allowTmux ? [...busCommands, "tmux"] : busCommands,
    busCommands,
    retiredCommands: [...RETIRED_COMMANDS, ...commandsUnder(formerLinks)],
    mark: MARK,
    hookCommand: hookCommand(harness),
    stateDir: () => stateDir(caller.env),
    earlierStateDirs: receipt.stateDirs,
    plugin: (file, asset) => ({
      ...ownFile("plugin", file, pluginWithRelay(kind, readAsset(`harnesses/${kind}/assets/${asset}`))),
      isPlugin: true,
      // With no daemon, the plugin starts the same command.
      hookCommands: () => [directCommand(kind)],
    }),
    ownFile,
    jsonFile,
    commandHooks: (hooks) => commandHooks(hooks, harness, (program) => isMuxbus(program, caller)),
    toml: TOML_TOOLS,
    mcp: MCP_TOOLS,
    isDirectoryMoved: firstSet(caller.env, setup.directory.variable) !== undefined,
  };
}
