import { system } from "../system/current.ts";
import type { InheritedSignals } from "../system/system.ts";

/** The signals by which a person or a supervisor asks a program to end. */
export const STOP_SIGNALS: readonly Deno.Signal[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

const NUMBERS: Partial<Record<Deno.Signal, number>> = { SIGHUP: 1, SIGINT: 2, SIGQUIT: 3, SIGTERM: 15 };

/** The status with which a shell reports death by one of {@link STOP_SIGNALS}. */
export function signalExitCode(signal: Deno.Signal): number {
  return 128 + (NUMBERS[signal] ?? 0);
}

/** Calls `handler` in place of each signal's default action, until the returned function is called. Obeys `nohup`. */
export function onSignals(signals: readonly Deno.Signal[], handler: (signal: Deno.Signal) => void): () => void {
  // The current Deno takes over SIGHUP with the first listener for any signal, so it takes a listener to ignore it.
  const ignored = underNohup() ? "SIGHUP" : undefined;
  const listeners = signals.map((signal) =>
    [signal, (): void => void (signal === ignored || handler(signal))] as const
  );
  for (const [signal, listener] of listeners) Deno.addSignalListener(signal, listener);
  return () => listeners.forEach(([signal, listener]) => Deno.removeSignalListener(signal, listener));
}

let inherited: InheritedSignals | null | undefined;

/** What the system says of this process, if it tells. The first answer is kept, since a listener changes it. */
export function inheritedSignals(): InheritedSignals | undefined {
  if (inherited === undefined) inherited = system().inheritedSignals() ?? null;
  return inherited ?? undefined;
}

/** Goes on ignoring the signals that the current Deno takes over with the first listener, as under `nohup` or `&`. */
export function keepIgnoredSignals(): void {
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"] as const) {
    if (inheritedSignals()?.ignores(NUMBERS[signal]!)) Deno.addSignalListener(signal, () => {});
  }
}

let hangUpIgnored: boolean | undefined;

/** Whether this process was started with SIGHUP ignored. */
export function underNohup(): boolean {
  const known = inheritedSignals();
  if (known) return known.ignores(NUMBERS.SIGHUP!);
  try {
    // Deno does not tell, but until the first listener is added, a child inherits the setting.
    return hangUpIgnored ??= new Deno.Command("/bin/sh", { args: ["-c", "kill -HUP $$"] }).outputSync().success;
  } catch {
    return false;
  }
}

/** Why work was called off: the process got a signal. */
export class Interrupted extends Error {
  readonly signal: Deno.Signal;

  constructor(signal: Deno.Signal) {
    super(`interrupted by ${signal}`);
    this.signal = signal;
  }
}

/** A signal that aborts with {@link Interrupted} when the process is asked to end, in place of ending it. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  onSignals(STOP_SIGNALS, (signal) => controller.abort(new Interrupted(signal)));
  return controller.signal;
}
