import { contextOutput, denialOutput } from "../command_hooks.ts";
import type { Harness } from "../harness.ts";
import { textAt } from "../payload.ts";
import { prefixedToolNames } from "../tool_names.ts";
import { parse } from "./events.ts";
import { FLAGS } from "./flags.ts";
import { BACKGROUND_HOST } from "./background_host.ts";
import { readScreen } from "./screen.ts";
import { SETUP } from "./setup.ts";
import { hasResult } from "./tools.ts";

/** Claude Code. */
export const CLAUDE: Harness = {
  kind: "claude",
  variables: {
    pid: ["CLAUDE_PID"],
    pidOutranksPane: true,
    session: ["CLAUDE_CODE_SESSION_ID"],
    marks: ["CLAUDECODE"],
    sandbox: ["SANDBOX_RUNTIME"],
    prefix: "CLAUDE_",
  },
  readScreen,
  resume: (session) => ["claude", "--resume", session],
  flags: FLAGS,
  exitCommand: "/exit",
  parse,
  toolNames: (payload) => prefixedToolNames(textAt(payload, "tool_name")),
  // Context on Stop continues the turn. So does a block, but that shows as a failure and reaches the model twice.
  format: ({ type, text }, payload) => type === "deny" ? denialOutput(text) : contextOutput(text, payload),
  // Its own installer names the program after its version.
  launchers: /^\d+\.\d+\.\d+$/,
  contextBeforeTool: true,
  announcesQueuedPrompts: true,
  takesBack: "prompt",
  silentStop: { state: "idle", message: "interrupted" },
  hasResult,
  backgroundHost: BACKGROUND_HOST,
  setup: SETUP,
};
