import { readPolicy } from "../agents/registry/policy.ts";
import { CLAUDE } from "../harnesses/claude/claude.ts";
import type { Payload, Reply } from "../harnesses/harness.ts";
import { findHarness } from "../harnesses/harnesses.ts";
import { type Env, setting } from "../platform/env.ts";
import { describeError } from "../platform/errors.ts";
import { isTerminal, readStdin, write } from "../platform/stdio.ts";
import { withDeadline } from "../platform/timers.ts";
import { openStore, type Store } from "../store/store.ts";
import type { DaemonLink } from "./daemon_link.ts";
import type { HookFlags } from "./flags.ts";
import { checkStop } from "./queued_prompt.ts";
import { type HarnessCall, recordEvent } from "./report.ts";
import { findHookAgent, NEEDS_LOCATION } from "./hook_agent.ts";
import { unlessStalled } from "./stall.ts";
import type { HookLocation } from "./location.ts";

/** The most bytes of input that a hook reads. */
export const MAX_PAYLOAD: number = 64 * 1024 * 1024;

const INPUT_MS = 4000;
// Less than the 10 seconds that setup asks the programs to allow.
const WHOLE_CALL_MS = 8000;
const MAX_SESSION = 200;

/** Handles one call of a hook. It prints one JSON object or nothing, and never fails or takes long. */
export async function handleHook(flags: HookFlags, env: Env, daemon: DaemonLink): Promise<void> {
  if (setting(env, "SKIP", "HERDLET")) return;
  try {
    await withDeadline(handle(flags, env, daemon), WHOLE_CALL_MS, () => new Error("it took too long"));
  } catch (error) {
    // Some agents take anything on stderr for a verdict.
    if (env.MUXBUS_DEBUG) write("stderr", `muxbus hook: ${describeError(error)}\n`);
  }
}

async function handle(flags: HookFlags, env: Env, daemon: DaemonLink): Promise<void> {
  const kind = flags.agent || CLAUDE.kind;
  const harness = findHarness(kind) ?? CLAUDE;
  const input = isTerminal("stdin") ? Promise.resolve("") : readStdin("the payload", MAX_PAYLOAD);
  const payload = parsePayload(await withDeadline(input, INPUT_MS, () => new Error("stdin did not end")), flags.event);
  const parsed = harness.parse(payload);
  if (!parsed) return;
  const event = await checkStop({ ...parsed, session: parsed.session?.slice(0, MAX_SESSION) }, harness, env);
  const given: HarnessCall = { env, policy: readPolicy(env), event, id: flags.id || undefined, harness, kind };
  const send = await daemon.elsewhere();
  if (send) return await (await import("./forward.ts")).forwardEvent(send, given);

  const store = openStore(env, { deadlineMs: WHOLE_CALL_MS });
  const call = await restated(store, given);
  if (!call) return;
  const answer = (reply: Reply | undefined): unknown =>
    reply && write("stdout", `${JSON.stringify(harness.format(reply, payload))}\n`);
  // No moment has both a denial and news, so at most one of these two prints.
  if (event.agentEvent.type === "tool" && event.agentEvent.edits.length > 0) {
    answer(await (await import("./edit_guard.ts")).guardEdit(store, call, event.agentEvent.edits, payload));
  }
  answer(await unlessStalled(store, report(store, call)));
  await daemon.ensure();
}

async function restated(store: Store, call: HarnessCall): Promise<HarnessCall | undefined> {
  const hosted = call.harness.backgroundHost?.sessionOf(call.env, call.event.session);
  if (!hosted) return call;
  const { adoptHosted } = await import("./hosted.ts");
  return await store.read((reader) => adoptHosted(reader, call, hosted));
}

/** Finds whom a call speaks for and records its event. Returns what that agent should hear. */
export async function report(store: Store, call: HarnessCall): Promise<Reply | undefined> {
  const attempt = (hookLocation?: HookLocation): Promise<Reply | typeof NEEDS_LOCATION | undefined> =>
    store.transact(async (tx) => {
      const hookAgent = await findHookAgent(tx, call, hookLocation);
      return typeof hookAgent === "object" ? await recordEvent(tx, call, hookAgent) : hookAgent;
    });
  const quick = call.event.agentEvent.type === "start" && !call.hosting ? NEEDS_LOCATION : await attempt();
  if (quick !== NEEDS_LOCATION) return quick;
  const reply = await attempt(await (await import("./location.ts")).findLocation(call.env));
  return reply === NEEDS_LOCATION ? undefined : reply;
}

/** Input that is not a JSON object counts as an empty one, since `--event` may be all that is needed. */
function parsePayload(text: string, event: string | undefined): Payload {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    // As above.
  }
  const payload = typeof value === "object" && value !== null ? value as Payload : {};
  return event ? { ...payload, hook_event_name: event } : payload;
}
