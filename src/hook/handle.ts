import { CLAUDE } from "../harnesses/claude/claude.ts";
import type { Payload, Reply } from "../harnesses/harness.ts";
import { findHarness } from "../harnesses/harnesses.ts";
import type { Context } from "../ops/context.ts";
import { describeError } from "../platform/errors.ts";
import type { Store } from "../store/store.ts";
import { findHookAgent, NEEDS_LOCATION } from "./attribution/hook_agent.ts";
import { adoptHosted } from "./attribution/hosted.ts";
import { findLocation, type HookLocation } from "./attribution/location.ts";
import type { HookCall } from "./call.ts";
import { guardEdit } from "./edit_guard.ts";
import { forwardEvent } from "./forward.ts";
import { recordEvent } from "./record_event.ts";
import { withoutBadSettings } from "./settings.ts";
import { unlessStalled } from "./stall.ts";
import { checkStop } from "./state/queued_prompt.ts";

const MAX_SESSION = 200;

/** One call of a coding agent's hook. */
export interface HookInput {
  payload: Payload;
  /** The value of `--agent`. */
  kind?: string;
  /** The value of `--id`. */
  id?: string;
}

/** What came of a hook call. */
export interface HookOutput {
  /** The answer for the coding agent, in its own format, if there is one. */
  reply?: unknown;
  /** The event went through this bus's store, which may now have work for a daemon. */
  recorded: boolean;
}

/** Handles one hook call. It never rejects: a failure goes to `context.warn`, and a denial stands in spite of it. */
export async function handleHook(context: Context, input: HookInput): Promise<HookOutput> {
  const { store, policy } = context;
  const caller = { ...context.caller, env: withoutBadSettings(context.caller.env) };
  const { payload } = input;
  const kind = input.kind || CLAUDE.kind;
  const harness = findHarness(kind) ?? CLAUDE;
  let reply: Reply | undefined;
  let recorded = false;
  try {
    const parsed = harness.parse(payload);
    if (!parsed) return { recorded };
    const event = await checkStop({ ...parsed, session: parsed.session?.slice(0, MAX_SESSION) }, harness, caller.env);
    const given: HookCall = { caller, policy, harness, kind, event, id: input.id || undefined };
    if (await forwardEvent(context, given)) return { recorded };
    const call = await restated(store, given);
    if (!call) return { recorded };
    reply = await guardEdit(store, call, payload);
    const news = await unlessStalled(store, report(store, call));
    // No event has both a denial and news.
    reply ??= news;
    recorded = true;
  } catch (error) {
    context.warn(describeError(error));
  }
  return { reply: reply && harness.format(reply, payload), recorded };
}

async function restated(store: Store, call: HookCall): Promise<HookCall | undefined> {
  const hosted = call.harness.backgroundHost?.sessionOf(call.caller.env, call.event.session);
  return hosted ? await store.read((reader) => adoptHosted(reader, call, hosted)) : call;
}

/** Finds whom a call speaks for and records its event. Returns what that agent should hear. */
export async function report(store: Store, call: HookCall): Promise<Reply | undefined> {
  const attempt = (location?: HookLocation): Promise<Reply | typeof NEEDS_LOCATION | undefined> =>
    store.transact(async (tx) => {
      const hookAgent = await findHookAgent(tx, call, location);
      return typeof hookAgent === "object" ? await recordEvent(tx, call, hookAgent) : hookAgent;
    });
  const quick = call.event.agentEvent.type === "start" && !call.hosting ? NEEDS_LOCATION : await attempt();
  if (quick !== NEEDS_LOCATION) return quick;
  const reply = await attempt(await findLocation(call.caller));
  return reply === NEEDS_LOCATION ? undefined : reply;
}
