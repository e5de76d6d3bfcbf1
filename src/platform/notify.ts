import { type Env, setting } from "./env.ts";
import { BusError } from "./errors.ts";
import { signalAll, treeOf } from "./process/process_tree.ts";
import { readPipe } from "./process/read_pipe.ts";
import { definedVariables, giveInput, signalChild } from "./process/run_tool.ts";
import { firstChars, oneLine, printable } from "./text.ts";
import { ifInTime, withDeadline } from "./timers.ts";

const TIMEOUT_MS = 5000;
// How long the complaint of a failed command may lag behind its exit.
const COMPLAINT_MS = 500;
// A whole message, with its control characters spelled out, can be too long for one argument.
const MAX_TEXT = 4000;
const SHELL_SYNTAX = /[|&;<>$`()\n]/;

/** Something that needs a person. */
export interface Notification {
  /** `server` is the loss of a whole multiplexer server. */
  kind: "ask" | "blocked" | "error" | "limit" | "crash" | "server";
  /** Who needs them, or "" if that is more than one. */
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
  const said = `muxbus: ${firstChars(printable(text), MAX_TEXT)}`;
  const facts = { TEXT: said, KIND: kind, AGENT: oneLine(agent), SEQ: String(seq ?? "") };
  const variables = Object.fromEntries(Object.entries(facts).map(([name, value]) => [`MUXBUS_NOTIFY_${name}`, value]));
  const script = SHELL_SYNTAX.test(line) ? line : `${line} "$1"`;
  const child = new Deno.Command("/bin/sh", {
    args: ["-c", script, "muxbus-notify", said],
    clearEnv: true,
    env: definedVariables({ ...env, ...variables }),
    stdin: "piped",
    stdout: "null",
    stderr: "piped",
  }).spawn();
  void giveInput(child, `${said}\n`);
  await finish(child, env);
}

/** Waits for the line itself. What it has put in the background may live on, and keep its stderr open. */
async function finish(child: Deno.ChildProcess, env: Env): Promise<void> {
  const failure = (what: string): BusError => new BusError("notify_failed", `MUXBUS_NOTIFY ${what}`);
  let complaint = "";
  const stderr = readPipe(child.stderr, (text) => {
    if (complaint.length < 200) complaint += text;
  });
  const drained = stderr.done.catch(() => {});
  try {
    const late = (): BusError => failure(`was stopped after ${TIMEOUT_MS / 1000}s; end a slow command with &`);
    const { code } = await withDeadline(child.status, TIMEOUT_MS, late).catch(async (error: unknown) => {
      await killTree(child, env);
      throw error;
    });
    if (code === 0) return;
    await ifInTime(drained, COMPLAINT_MS);
    throw failure(`exited ${code}${complaint && `: ${firstChars(oneLine(complaint), 200)}`}`);
  } finally {
    await stderr.cancel();
  }
}

/** It is the shell's children that hang, and they have no process group of their own to be killed by. */
async function killTree(child: Deno.ChildProcess, env: Env): Promise<void> {
  // Stopped, the shell starts nothing more and keeps its pid.
  signalChild(child, "SIGSTOP");
  signalAll(treeOf([child.pid], env), "SIGKILL");
  signalChild(child, "SIGKILL");
  await child.status;
}
