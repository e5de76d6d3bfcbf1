// Ctrl-Z stops a process wherever it is, and one that is stopped in a commit keeps every other writer out. So a process
// that uses the store listens for SIGTSTP, and stops itself when that does no harm.
//
// Linux only. It swaps signal handlers behind the runtime's back, and relies on `raise` to stop the whole process before
// it returns. If another kernel did otherwise, Ctrl-Z would stop no command at all.
import { system } from "../system/current.ts";
import { after } from "../timers.ts";
import { ownPid } from "./own.ts";
import { inheritedSignals, keepIgnoredSignals } from "./signals.ts";

// The longest that Ctrl-Z is put off: the wait for the lock may itself be behind a stopped process.
const MAX_DELAY_MS = 3000;
const SIGTSTP = 20;
// Room for a `struct sigaction`, in which all zeros mean the default action.
const ACTION_BYTES = 256;
const C_FUNCTIONS = {
  sigaction: { parameters: ["i32", "buffer", "buffer"], result: "i32" },
  raise: { parameters: ["i32"], result: "i32" },
} as const;

type CLibrary = Deno.DynamicLibrary<typeof C_FUNCTIONS>["symbols"];

let isWanted = false;
let isListening = false;
let running = 0;
/** A Ctrl-Z that has yet to take effect. */
let request: { over: PromiseWithResolvers<void>; cancelTimer: () => void } | undefined;
let library: CLibrary | undefined;

/** Lets {@link withoutSuspension} take over Ctrl-Z. That cannot be undone, so only the program's entry point decides. */
export function allowDeferredSuspension(): void {
  isWanted = system().defersSuspension;
}

/** Runs `work` to its end before Ctrl-Z stops this process. Work that comes after the key waits for the stop. */
export async function withoutSuspension<T>(work: () => Promise<T>): Promise<T> {
  if (isWanted) listen();
  while (request) await request.over.promise;
  running++;
  try {
    return await work();
  } finally {
    if (--running === 0 && request) stop();
  }
}

/** Runs `action` with Ctrl-Z as any program has it. A listener cannot run while synchronous code blocks. */
export function withPlainSuspension<T>(action: () => T): T {
  const c = isListening ? cLibrary() : undefined;
  if (!c) return action();
  // Removing the listener would not do: Deno 1.41 then ignores the signal, and later versions turn it into SIGSTOP.
  const listener = new Uint8Array(ACTION_BYTES);
  c.sigaction(SIGTSTP, new Uint8Array(ACTION_BYTES), listener);
  try {
    return action();
  } finally {
    c.sigaction(SIGTSTP, listener, null);
  }
}

function listen(): void {
  isWanted = false;
  const inherited = inheritedSignals();
  // No shell controls the group of a session's leader, so the system never suspends it for Ctrl-Z.
  if (!inherited || inherited.inLeadersGroup || inherited.ignores(SIGTSTP)) return;
  keepIgnoredSignals();
  Deno.addSignalListener("SIGTSTP", requestStop);
  Deno.addSignalListener("SIGCONT", endRequest);
  isListening = true;
}

function requestStop(): void {
  // Even with no work to wait for, a SIGCONT that came right behind must be heard first.
  request ??= { over: Promise.withResolvers(), cancelTimer: after(running > 0 ? MAX_DELAY_MS : 1, stop) };
}

function stop(): void {
  endRequest();
  const c = cLibrary();
  if (c) withPlainSuspension(() => c.raise(SIGTSTP));
  else Deno.kill(ownPid(), "SIGSTOP");
}

function endRequest(): void {
  request?.cancelTimer();
  request?.over.resolve();
  request = undefined;
}

/** Loading takes some milliseconds, so it waits until it is needed. */
function cLibrary(): CLibrary | undefined {
  try {
    return library ??= Deno.dlopen("libc.so.6", C_FUNCTIONS).symbols;
  } catch {
    return undefined;
  }
}
