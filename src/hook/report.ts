import { stageText } from "../agents/answers/texts.ts";
import type { HookEvent } from "../harnesses/harness.ts";
import { workspaceOf } from "../panes/workspace.ts";
import { ifInTime, unlessAborted } from "../platform/timers.ts";
import { withSlowWork } from "../store/outside_lock.ts";
import type { Store } from "../store/store.ts";
import type { Transaction } from "../store/table.ts";
import { findHookAgent, NEEDS_LOCATION } from "./attribution/hook_agent.ts";
import { findLocation, type HookLocation } from "./attribution/location.ts";
import { paneToCheck } from "./briefing/tell.ts";
import type { HookCall } from "./call.ts";
import { endCalls } from "./leases/end_calls.ts";
import { settleOwnWants } from "./leases/notices.ts";
import { recordEvent } from "./record_event.ts";
import type { Steps } from "./ticket.ts";

const WORKSPACE_MS = 1000;

/**
 * Finds the agent that a call is from, and records its event. Most calls take one transaction, which `join` may add to.
 * One that needs the multiplexer ends without a write, asks with the writers' lock free, and starts again. Returns the
 * steps that another process had `done`, and those that it has added, with what the agent should hear.
 */
export async function reportEvent(
  store: Store,
  given: HookCall,
  { done = {}, join }: { done?: Steps; join?(tx: Transaction): Steps } = {},
): Promise<Steps> {
  if (done.reported) return done;
  const { caller, event, background } = given;
  const text = answerIn(event);
  const call = text ? { ...given, answer: await stageText(store, text) } : given;
  const locate = (): Promise<HookLocation> => unlessAborted(findLocation(caller), caller.signal);
  let location = event.agentEvent.type === "start" && !background ? await locate() : undefined;
  let checked: Pick<HookLocation, "workspace"> | undefined;
  // The news is read from what has been committed, so each of these that changes something gets a commit of its own.
  let chores = done.callsEnded ? [settleOwnWants] : [endCalls, settleOwnWants];
  const view = withSlowWork(store);
  while (true) {
    const step = await view.transact(async (tx) => {
      const hookAgent = await findHookAgent(tx, call, location);
      if (typeof hookAgent !== "object") return { needsLocation: hookAgent === NEEDS_LOCATION && !location };
      for (const [index, chore] of chores.entries()) {
        if (await chore(tx, call, hookAgent)) return { chores: chores.slice(index + 1) };
      }
      const pane = checked ? undefined : paneToCheck(tx, call, hookAgent);
      if (pane) return { pane };
      const news = await recordEvent(tx, call, hookAgent, checked?.workspace);
      const added = { reported: { news }, ...join?.(tx) };
      await call.ticket.note(tx, added);
      return { added };
    });
    if (step.needsLocation) location = await locate();
    else if (step.chores) chores = step.chores;
    else if (step.pane) {
      const { pane } = step;
      const found = await ifInTime(
        (late) => workspaceOf(pane, caller.env, AbortSignal.any([late, caller.signal])),
        WORKSPACE_MS,
      );
      checked = found && "ref" in found ? { workspace: found.ref } : {};
    } else return { ...done, ...step.added };
  }
}

function answerIn({ agentEvent, subagent }: HookEvent): string | undefined {
  if (subagent) return undefined;
  return agentEvent.type === "busy"
    ? agentEvent.finished?.answer
    : agentEvent.type === "stop"
    ? agentEvent.answer
    : undefined;
}
