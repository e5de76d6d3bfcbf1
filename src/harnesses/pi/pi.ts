import type { Harness } from "../harness.ts";
import { textAt } from "../payload.ts";
import { prefixedToolNames } from "../tool_names.ts";
import { parse } from "./events.ts";
import { FLAGS } from "./flags.ts";
import { readScreen } from "./screen.ts";
import { SETUP } from "./setup.ts";
import { namedFile } from "./tools.ts";

/** pi. It has no command hooks, so our extension passes on its events. */
export const PI: Harness = {
  kind: "pi",
  variables: { pid: [], session: ["PI_SESSION_ID"], marks: ["PI_CODING_AGENT"], sandbox: [] },
  readScreen,
  input: { pasteNote: /\[paste#[^\]]*\]/, exitWords: [] },
  resume: (session) => ["pi", "--session", session],
  // It takes its own name only once it has loaded.
  launchers: /^node$/,
  readyWhen: "reported",
  flags: FLAGS,
  exitCommand: "/quit",
  parse,
  toolNames: (payload) => prefixedToolNames(textAt(payload, "toolName")),
  namedFile,
  format: ({ type, text }) => ({ [type]: text }),
  silentStop: undefined,
  noContextAtStart: true,
  setup: SETUP,
};
