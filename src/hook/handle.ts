import type { LoadShellReader } from "../files/steps_of_call.ts";
import type { Payload, Reply } from "../harnesses/harness.ts";
import { DEFAULT_HARNESS, findHarness } from "../harnesses/harnesses.ts";
import type { Context } from "../ops/context.ts";
import { describeError } from "../platform/errors.ts";
import { unlessAborted } from "../platform/timers.ts";
import type { Store } from "../store/store.ts";
import { adoptHosted } from "./attribution/hosted.ts";
import type { HookCall } from "./call.ts";
import { type Denial, recordDenial } from "./denial.ts";
import { forwardEvent } from "./forward.ts";
import { guardCall } from "./guards.ts";
import { endCall } from "./leases/end_calls.ts";
import { withNamedFiles } from "./named_files.ts";
import { reportEvent } from "./report.ts";
import { withoutBadSettings } from "./settings.ts";
import { unlessStalled } from "./stall.ts";
import { checkStop } from "./state/queued_prompt.ts";
import { NO_TICKET, type Ticket } from "./ticket.ts";

const MAX_SESSION = 200;

/** One call of a coding agent's hook. */
export interface HookInput {
  payload: Payload;
  /** The value of `--agent`. */
  kind?: string;
  /** The value of `--id`. */
  id?: string;
  /** Set if the call is, or was, with the daemon. */
  ticket?: Ticket;
  /** Leave the start of a session undone. */
  declinesStart?: boolean;
  loadShellReader: LoadShellReader;
}

/** What came of a hook call. */
export interface HookOutput {
  /** The answer for the coding agent, in its own format, if there is one. */
  reply?: unknown;
  /** The event went through this bus's store, which may now have work for a daemon. */
  recorded: boolean;
  /** Nothing was done, because of `declinesStart`. */
  declined?: boolean;
}

/**
 * Handles one hook call. It never rejects: a failure goes to `context.warn`, and a denial comes back in spite of it.
 * Once the caller's signal aborts no commit starts, so the news that an agent did not get is still due.
 */
export async function handleHook(context: Context, input: HookInput): Promise<HookOutput> {
  const { payload, loadShellReader, ticket = NO_TICKET } = input;
  const kind = input.kind || DEFAULT_HARNESS.kind;
  const harness = findHarness(kind) ?? DEFAULT_HARNESS;
  const formatted = (reply: Reply | undefined): unknown => reply && harness.format(reply, payload);
  let denial: Denial | undefined;
  try {
    const parsed = harness.parse(payload);
    if (!parsed) return { recorded: false };
    if (input.declinesStart && parsed.agentEvent.type === "start") return { recorded: false, declined: true };
    const caller = { ...context.caller, env: withoutBadSettings(context.caller.env) };
    const event = { ...parsed, session: parsed.session?.slice(0, MAX_SESSION) };
    const raw: HookCall = {
      caller,
      policy: context.policy,
      harness,
      kind,
      event,
      id: input.id || undefined,
      ticket,
      loadShellReader,
    };
    const given = { ...raw, event: await checkStop(raw) };
    if (await forwardEvent(context, given)) return { recorded: false };

    const store = context.store.withSignal(caller.signal);
    const call = await asHosted(store, { ...given, event: await withNamedFiles(given, payload) });
    if (!call) return { recorded: false };
    if (event.agentEvent.type === "toolLost") {
      await endCall(store, call);
      return { recorded: false };
    }
    // Whatever goes wrong with the rules or the file record, the agent keeps its state and its news.
    const warned = (error: unknown): undefined => void (caller.signal.aborted || context.warn(describeError(error)));
    const guarded = await guardCall(store, call, { payload, warned });
    denial = guarded.denial;
    const done = await unlessStalled(store, async (stalled) => {
      const steps = { done: await ticket.takeOver(store.withSignal(stalled)), join: guarded.join };
      const signal = AbortSignal.any([caller.signal, stalled]);
      const reporting = reportEvent(store.withSignal(stalled), { ...call, caller: { ...call.caller, signal } }, steps);
      // A commit that is under way is waited for, since it may have taken news. No event has both news and a denial.
      return await (denial ? unlessAborted(reporting, signal) : reporting);
    });
    const verdict = await guarded.commit(done);
    denial = verdict.denial;
    if (denial && !done.denialRecorded) await recordDenial(store, call, denial);
    return { reply: formatted(denied(denial) ?? withNotice(done.reported?.news, verdict.notice)), recorded: true };
  } catch (error) {
    context.warn(describeError(error));
    return { reply: formatted(denied(denial)), recorded: false };
  }
}

function denied(denial: Denial | undefined): Reply | undefined {
  return denial && { type: "deny", text: denial.text };
}

function withNotice(news: Reply | undefined, notice: string | undefined): Reply | undefined {
  return notice === undefined ? news : { type: "context", text: news ? `${notice}\n${news.text}` : notice };
}

/** The call as that of the agent whose session a background host runs, if it comes from one. Undefined for a spare. */
async function asHosted(store: Store, call: HookCall): Promise<HookCall | undefined> {
  const hosted = call.harness.backgroundHost?.sessionOf(call.caller.env, call.event.session);
  return hosted ? await store.read((reader) => adoptHosted(reader, call, hosted)) : call;
}
