import { type Env, setting } from "./env.ts";
import { BusError } from "./errors.ts";
import { runTool } from "./run_tool.ts";
import { oneLine, printable } from "./text.ts";

const TIMEOUT_MS = 5000;
const SHELL_SYNTAX = /[|&;<>$`()\n]/;

/** Something that needs a person. */
export interface Notification {
  kind: "ask" | "blocked";
  /** Who needs them. */
  agent: string;
  text: string;
  /** The ask's number. */
  seq?: number;
}

/** Whether the user has a command to be notified with. */
export function canNotify(env: Env): boolean {
  return setting(env, "NOTIFY") !== undefined;
}

/**
 * Runs the user's `MUXBUS_NOTIFY` line. The text never becomes part of that line: it is `$1`, stdin and a variable, and
 * the last argument of a line that is only a program with its arguments. Throws if the command fails.
 */
export async function notify(env: Env, { kind, agent, text, seq }: Notification): Promise<void> {
  const line = setting(env, "NOTIFY");
  if (!line) return;
  // The prefix keeps a name that starts with a dash from being read as a flag.
  const said = `muxbus: ${printable(text)}`;
  const facts = { TEXT: said, KIND: kind, AGENT: oneLine(agent), SEQ: String(seq ?? "") };
  const variables = Object.fromEntries(Object.entries(facts).map(([name, value]) => [`MUXBUS_NOTIFY_${name}`, value]));
  const script = SHELL_SYNTAX.test(line) ? line : `${line} "$1"`;
  const options = { env: { ...env, ...variables }, input: `${said}\n`, timeoutMs: TIMEOUT_MS };
  const { code, stderr } = await runTool("/bin/sh", ["-c", script, "muxbus-notify", said], options);
  if (code !== 0) throw new BusError("notify_failed", `MUXBUS_NOTIFY exited ${code}: ${oneLine(stderr).slice(0, 200)}`);
}
