import type { Env } from "../env.ts";
import { BusError, describeError } from "../errors.ts";
import { ifInTime } from "../timers.ts";
import { stopProcesses, treeOf } from "./process_tree.ts";
import { type ProcessRef, tryProcessInfo } from "./processes.ts";
import { signalChild } from "./run_tool.ts";
import { onSignals, STOP_SIGNALS, underNohup } from "./signals.ts";
import { ownPid } from "./own.ts";

const FORWARDED: readonly Deno.Signal[] = [...STOP_SIGNALS, "SIGUSR1", "SIGUSR2"];
const WITNESS_MS = 2000;
const STRAY_GRACE_MS = 10_000;

/** A command that has this process's terminal. */
export interface Foreground {
  pid: number;
  /** Its exit code, or 128 plus the signal that ended it. */
  status: Promise<number>;
  /** Sends it a signal, if it still runs. */
  signal(signal: Deno.Signal): void;
}

/**
 * Starts a command on our own stdio, with no shell, and forwards signals to it. Throws `cannot_start`. A shell that is
 * signalled ends and leaves its children at work: with `strays`, those are stopped before the status is given.
 */
export function startForeground(
  [program = "", ...args]: string[],
  variables: Record<string, string>,
  strays?: { env: Env },
): Foreground {
  let forwarded = Promise.resolve();
  // Before the command starts, or an early signal would end this process and leave the command running.
  const stopListening = onSignals(FORWARDED, (signal) => forwarded = forwarded.then(() => forward(signal)));
  let child: Deno.ChildProcess;
  try {
    const stdio = { stdin: "inherit", stdout: "inherit", stderr: "inherit" } as const;
    child = commandFor([program, ...args], { env: variables, ...stdio }).spawn();
  } catch (error) {
    stopListening();
    throw new BusError("cannot_start", `cannot run ${program}: ${whyNotStarted(error)}`, {
      hint: /\s/.test(program)
        ? "no shell is involved, so write a shell line as sh -c 'LINE'"
        : "check its path and mode",
    });
  }
  // After the command, so that whatever the witness gets, the command got too.
  const probe = new GroupSignalProbe();
  const started: ProcessRef[] = [];
  let askedToEnd = false;
  let ended = false;
  const forward = async (signal: Deno.Signal): Promise<void> => {
    const hadIt = await probe.saw(signal) && tryProcessInfo(child.pid)?.group === tryProcessInfo(ownPid())?.group;
    if (hadIt || ended) return;
    if (strays) started.push(...treeOf([child.pid], strays.env));
    askedToEnd ||= signal === "SIGTERM" || signal === "SIGINT";
    signalChild(child, signal);
  };
  const status = child.status.then(async ({ code }) => {
    ended = true;
    if (strays && (askedToEnd || code > 128)) {
      await stopProcesses(started, { graceMs: STRAY_GRACE_MS, env: strays.env });
    }
    return code;
  }).finally(() => probe.dismiss());
  return { pid: child.pid, status, signal: (signal) => signalChild(child, signal) };
}

/** Listening for signals keeps children from inheriting `nohup`, so a shell that replaces itself passes it on. */
function commandFor(argv: string[], options: Deno.CommandOptions): Deno.Command {
  const [program = "", ...args] = underNohup() ? ["/bin/sh", "-c", 'trap "" HUP; exec "$@"', "muxbus", ...argv] : argv;
  return new Deno.Command(program, { ...options, args });
}

function whyNotStarted(error: unknown): string {
  if (error instanceof Deno.errors.NotFound) return "no such program";
  return error instanceof Deno.errors.PermissionDenied ? "it is not executable" : describeError(error);
}

/**
 * Tells a signal for the whole process group, such as Ctrl-C, from one for this process alone. The command has had the
 * first kind already, and many programs take a second Ctrl-C to mean "quit now". Deno does not say who sent a signal,
 * so a `cat` stands in the group: it either still echoes, or has died of a signal that the whole group got.
 */
class GroupSignalProbe {
  #cat: Deno.ChildProcess | undefined = spawnCat();
  readonly #seen = new Set<Deno.Signal | null>();

  /** Ask one question at a time. */
  async saw(signal: Deno.Signal): Promise<boolean> {
    const cat = this.#cat;
    // Somebody may have stopped it, and a signal twice is better than none.
    if (cat && !await ifInTime(echoes(cat), WITNESS_MS)) {
      signalChild(cat, "SIGKILL");
      if (this.#cat === cat) this.#cat = spawnCat();
      this.#seen.add((await cat.status).signal);
    }
    return this.#seen.delete(signal);
  }

  dismiss(): void {
    if (this.#cat) signalChild(this.#cat, "SIGKILL");
    this.#cat = undefined;
  }
}

async function echoes(cat: Deno.ChildProcess): Promise<boolean> {
  const [writer, reader] = [cat.stdin.getWriter(), cat.stdout.getReader()];
  await writer.write(new Uint8Array(1));
  const { done } = await reader.read();
  writer.releaseLock();
  reader.releaseLock();
  return !done;
}

function spawnCat(): Deno.ChildProcess | undefined {
  try {
    // It reads a pipe from this process, so it cannot outlive it. SIGQUIT must leave no core file.
    const argv = ["/bin/sh", "-c", "ulimit -c 0; exec cat"];
    return commandFor(argv, { clearEnv: true, stdin: "piped", stdout: "piped", stderr: "null" }).spawn();
  } catch {
    return undefined;
  }
}
