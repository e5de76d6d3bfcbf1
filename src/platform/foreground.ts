import { BusError, describeError } from "./errors.ts";
import { tryProcessInfo } from "./processes.ts";
import { signalChild } from "./run_tool.ts";
import { onSignals, STOP_SIGNALS } from "./signals.ts";
import { withDeadline } from "./timers.ts";

const FORWARDED: readonly Deno.Signal[] = [...STOP_SIGNALS, "SIGUSR1", "SIGUSR2"];
const WITNESS_MS = 150;

/** A command that has this process's terminal. */
export interface Foreground {
  pid: number;
  /** Its exit code, or 128 plus the signal that ended it. */
  status: Promise<number>;
  /** Sends it a signal, if it still runs. */
  signal(signal: Deno.Signal): void;
}

/** Starts a command on our own stdio, with no shell, and forwards signals to it. Throws `cannot_start`. */
export function startForeground([program = "", ...args]: string[], variables: Record<string, string>): Foreground {
  let child: Deno.ChildProcess;
  try {
    const stdio = { stdin: "inherit", stdout: "inherit", stderr: "inherit" } as const;
    child = new Deno.Command(program, { args, env: variables, ...stdio }).spawn();
  } catch (error) {
    const cause = error instanceof Deno.errors.NotFound ? "no such program" : describeError(error);
    throw new BusError("cannot_start", `cannot run ${program}: ${cause}`, {
      hint: "no shell is involved, so write a shell line as sh -c 'LINE'",
    });
  }
  const self = tryProcessInfo(Deno.pid);
  const witness = self?.hasTerminal ? new Witness() : undefined;
  const forward = async (signal: Deno.Signal): Promise<void> => {
    const hadIt = await witness?.saw(signal) && tryProcessInfo(child.pid)?.group === self?.group;
    if (!hadIt) signalChild(child, signal);
  };
  onSignals(FORWARDED, (signal) => void forward(signal));
  const status = child.status.then(({ code }) => code).finally(() => witness?.dismiss());
  return { pid: child.pid, status, signal: (signal) => signalChild(child, signal) };
}

/**
 * Tells a signal for the whole process group, such as Ctrl-C, from one for this process alone. The command has had the
 * first kind already, and many programs take a second Ctrl-C to mean "quit now". Deno does not say who sent a signal,
 * so an idle process stands in the group: if the signal ends it too, the whole group got it.
 */
class Witness {
  #process: Deno.ChildProcess | undefined = spawnIdle();

  async saw(signal: Deno.Signal): Promise<boolean> {
    const process = this.#process;
    if (!process) return false;
    const status = await withDeadline(process.status, WITNESS_MS, () => new Error()).catch(() => undefined);
    if (status && this.#process === process) this.#process = spawnIdle();
    return status?.signal === signal;
  }

  dismiss(): void {
    if (this.#process) signalChild(this.#process, "SIGKILL");
    this.#process = undefined;
  }
}

function spawnIdle(): Deno.ChildProcess | undefined {
  try {
    // It reads a pipe from this process, so it cannot outlive it.
    const args = ["-c", "ulimit -c 0; read -r line"];
    return new Deno.Command("/bin/sh", { args, stdin: "piped", stdout: "null", stderr: "null" }).spawn();
  } catch {
    return undefined;
  }
}
