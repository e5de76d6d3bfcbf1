import type { Harness } from "../harness.ts";
import { parse } from "./events.ts";
import { FLAGS } from "./flags.ts";
import { complete } from "./home.ts";
import { endInLog, failureInLog } from "./log.ts";
import { readScreen } from "./screen.ts";
import { SETUP } from "./setup.ts";
import { toolNames } from "./tools.ts";

/** GitHub Copilot CLI. */
export const COPILOT: Harness = {
  kind: "copilot",
  variables: {
    pid: ["COPILOT_LOADER_PID"],
    session: ["COPILOT_AGENT_SESSION_ID"],
    marks: ["COPILOT_CLI"],
    sandbox: [],
  },
  readScreen,
  input: { pasteNote: /\[(?:Paste#|Savedpasted)[^\]]*\]/i },
  resume: (session) => ["copilot", `--resume=${session}`],
  // The program itself shows under the name of its first thread.
  launchers: /^(node|MainThread)$/,
  readyWhen: "drawn",
  flags: FLAGS,
  exitCommand: "/exit",
  parse,
  complete,
  toolNames,
  format({ type, text }): unknown {
    if (type === "continue") return { decision: "block", reason: text };
    return type === "deny"
      ? { permissionDecision: "deny", permissionDecisionReason: text }
      : { additionalContext: text };
  },
  contextBeforeTool: true,
  // The start that follows /clear is made of a SessionEnd, which takes no reply.
  noContextAtStart: true,
  stopsBeforeQueue: true,
  silentStop: { state: "idle", message: "interrupted" },
  failureInLog,
  announcesRetries: true,
  subagents: { endInLog },
  setup: SETUP,
};
