import { contextOutput, denialOutput } from "../command_hooks.ts";
import type { Harness } from "../harness.ts";
import { textAt } from "../payload.ts";
import { prefixedToolNames } from "../tool_names.ts";
import { parse } from "./events.ts";
import { FLAGS } from "./flags.ts";
import { endInLog, failureInLog, hasResult } from "./log.ts";
import { readScreen } from "./screen.ts";
import { SETUP } from "./setup.ts";

/** Codex. */
export const CODEX: Harness = {
  kind: "codex",
  variables: {
    pid: [],
    session: ["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
    marks: ["CODEX_THREAD_ID"],
    sandbox: ["CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"],
  },
  mcpSessionAt: ["x-codex-turn-metadata", "session_id"],
  readScreen,
  // Its shared server would run the hooks and commands with the variables of whichever pane started it.
  resume: (session) => ["codex", "resume", "--no-daemon", session],
  launch: ([program = "", ...args]) =>
    args.includes("--no-daemon") || /^[^-]/.test(args[0] ?? "")
      ? [program, ...args]
      : [program, "--no-daemon", ...args],
  launchers: /^node$/,
  readyWhen: "drawn",
  flags: FLAGS,
  exitCommand: "/exit",
  parse,
  toolNames: (payload) => prefixedToolNames(textAt(payload, "tool_name")),
  format({ type, text }, payload): unknown {
    if (type === "continue") return { decision: "block", reason: text };
    return type === "deny" ? denialOutput(text) : contextOutput(text, payload);
  },
  contextBeforeTool: true,
  // Esc has an event of its own here, so only a failed request ends a turn in silence.
  silentStop: { state: "done", message: "error: the turn stopped with no reply", failure: { kind: "error" } },
  failureInLog,
  hasResult,
  callVariable: "CODEX_TOOL_CALL_ID",
  subagents: { endInLog },
  setup: SETUP,
};
