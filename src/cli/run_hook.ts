import { openRegistry } from "../agents/registry/registry.ts";
import { socketAddress } from "../client/address.ts";
import { endFrozenDaemon } from "../client/frozen_daemon.ts";
import { RELAY_WAIT_MS } from "../client/relay.ts";
import type { Payload } from "../harnesses/harness.ts";
import { handleHook } from "../hook/handle.ts";
import { parsePayload } from "../hook/payload.ts";
import { takenTicket } from "../hook/ticket.ts";
import { type Context, startDaemon } from "../ops/context.ts";
import { type Env, isOn, setting } from "../platform/env.ts";
import { describeError } from "../platform/errors.ts";
import { thisProcess } from "../platform/process/caller.ts";
import { isTerminal, readStdin, write } from "../platform/stdio.ts";
import { ifInTime, withDeadline } from "../platform/timers.ts";
import { openStore } from "../store/store.ts";
import type { HookFlags } from "./hook_flags.ts";

/** The most bytes of input that a hook reads. */
export const MAX_PAYLOAD: number = 64 * 1024 * 1024;

const INPUT_MS = 4000;
// Together less than the 10 seconds that setup asks the coding agents to allow.
const WHOLE_CALL_MS = 8000;
const AFTER_ABORT_MS = 500;

/** Runs `muxbus hook` on standard input. It prints one JSON object or nothing, and never fails or takes long. */
export async function runHook(flags: HookFlags, env: Env): Promise<void> {
  if (isOn(setting(env, "SKIP", "HERDLET"))) return;
  // Some agents take anything on stderr for a verdict.
  const warn = (text: string): void => void (isOn(env.MUXBUS_DEBUG) && write("stderr", `muxbus hook: ${text}\n`));
  let answered = Promise.resolve();
  try {
    await withDeadline(
      (signal) => answered = answer(flags, env, signal, warn).catch((error: unknown) => warn(describeError(error))),
      WHOLE_CALL_MS - (flags.ticket ? RELAY_WAIT_MS : 0),
      () => new Error("it took too long"),
    );
  } catch {
    // The abort ends the call, which may still have a denial to print, or news whose commit was under way.
    await ifInTime(answered, AFTER_ABORT_MS);
  }
}

async function answer(flags: HookFlags, env: Env, signal: AbortSignal, warn: Context["warn"]): Promise<void> {
  const payload = await readPayload(flags.event);
  const { cwd, pid, processes } = thisProcess(env);
  const context: Context = {
    ...openRegistry(openStore(env), env),
    caller: { env, cwd, pid, processes, signal },
    socket: socketAddress(env, flags.socket),
    warn,
  };
  endFrozenDaemon(context);
  const { reply, recorded } = await handleHook(context, {
    payload,
    kind: flags.agent,
    id: flags.id,
    ticket: flags.ticket ? takenTicket(flags.ticket) : undefined,
    loadShellReader: () => import("../files/shell_reader.ts"),
  });
  if (reply) write("stdout", `${JSON.stringify(reply)}\n`);
  if (recorded) await startDaemon(context);
}

async function readPayload(event: string | undefined): Promise<Payload> {
  const input = isTerminal("stdin") ? Promise.resolve("") : readStdin("the payload", MAX_PAYLOAD);
  const payload = parsePayload(await withDeadline(input, INPUT_MS, () => new Error("stdin did not end")));
  return event ? { ...payload, hook_event_name: event } : payload;
}
