import { contextOutput } from "../command_hooks.ts";
import type { Harness } from "../harness.ts";
import { parse } from "./events.ts";
import { FLAGS } from "./flags.ts";
import { namedFile } from "./named_file.ts";
import { readScreen } from "./screen.ts";
import { SETUP } from "./setup.ts";
import { toolNames } from "./tools.ts";

/** Gemini CLI. */
export const GEMINI: Harness = {
  kind: "gemini",
  variables: { pid: [], session: [], marks: ["GEMINI_CLI"], sandbox: ["SANDBOX"], byNearestProgram: true },
  readScreen,
  // Just after a paste, Enter runs the first of an outdated list of commands, which is /clear.
  input: { commandPauseMs: 300 },
  resume: (session) => ["gemini", "--resume", session],
  launchers: /^node$/,
  readyWhen: "reported",
  flags: FLAGS,
  exitCommand: "/quit",
  parse,
  toolNames,
  namedFile,
  format: ({ type, text }, payload) =>
    type === "context" ? contextOutput(text, payload) : { decision: "deny", reason: text },
  stopsBeforeQueue: true,
  takesBack: "turn",
  silentStop: { state: "idle", message: "interrupted" },
  setup: SETUP,
};
