import { contextOutput, denialOutput } from "../command_hooks.ts";
import type { Harness } from "../harness.ts";
import { textAt } from "../payload.ts";
import { prefixedToolNames } from "../tool_names.ts";
import { complete, parse } from "./events.ts";
import { FLAGS } from "./flags.ts";
import { retryInLog } from "./log.ts";
import { readScreen } from "./screen.ts";
import { SETUP } from "./setup.ts";

/** Qwen Code. */
export const QWEN: Harness = {
  kind: "qwen",
  variables: { pid: [], session: ["QWEN_CODE_SESSION_ID"], marks: ["QWEN_CODE"], sandbox: [], prefix: "QWEN_CODE_" },
  readScreen,
  input: {
    // Like Gemini CLI, from which it descends, it updates its list of commands a moment after a paste.
    commandPauseMs: 300,
    // Until the turn has begun, Enter in the empty box fills it with the last suggested prompt.
    spareEnterActs: true,
  },
  resume: (session) => ["qwen", "--resume", session],
  launchers: /^node$/,
  readyWhen: "reported",
  flags: FLAGS,
  exitCommand: "/quit",
  parse,
  complete,
  toolNames: (payload) => prefixedToolNames(textAt(payload, "tool_name")),
  format({ type, text }, payload): unknown {
    if (type === "continue") return { decision: "block", reason: text };
    return type === "deny" ? denialOutput(text) : contextOutput(text, payload);
  },
  retryInLog,
  stopsBeforeQueue: true,
  takesBack: "prompt",
  silentStop: { state: "idle", message: "interrupted" },
  setup: SETUP,
};
