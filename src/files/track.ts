// One hook call's work on the file record, by the event.
//
// | Event           | It records                        | It looks again at | It can       |
// | --------------- | --------------------------------- | ----------------- | ------------ |
// | session         | that a new one has seen nothing   |                   |              |
// | prompt          |                                   | all watched files | tell         |
// | before a call   | the call, and its files' versions | some              | deny or tell |
// | after a call    | its reads, writes and commits     | some              | tell         |
// | all calls ended | the end of those with no hook     |                   | tell         |
import { type Agent, isInTurn } from "../agents/registry/agent.ts";
import { SECOND } from "../platform/duration.ts";
import type { Env } from "../platform/env.ts";
import { withoutEndTags } from "../platform/quoting.ts";
import type { Transaction } from "../store/table.ts";
import { beginCall } from "./calls/begin.ts";
import { closeAllCalls, closeCall, dropAllCalls, recordMentions } from "./calls/end.ts";
import { asBegun, recordSteps } from "./calls/steps_done.ts";
import { Disk } from "./disk.ts";
import { type GuardedCall, objectionsTo } from "./guard/guard.ts";
import type { Objection } from "./guard/others_work.ts";
import { type Bus, Herd } from "./herd.ts";
import { lookAgain } from "./look_again.ts";
import { noteBranchMoves } from "./notices/branch.ts";
import { takeNotices } from "./notices/take.ts";
import type { Pass, Site } from "./pass.ts";
import { RUNNING_CALLS } from "./record/calls.ts";
import { post } from "./record/inbox.ts";
import { prepare, type Prepared } from "./record/prepare.ts";
import { type Actor, trackedAgentFor } from "./record/tracked_agent.ts";
import { forgetAll } from "./record/watch_list.ts";
import { settleWorktree } from "./settle.ts";
import type { Step } from "./step.ts";
import { trackedSteps } from "./steps_of_call.ts";
import { watchClaims } from "./watch_claims.ts";

/** What has happened, as far as files go. */
export type FileEvent =
  | { type: "session" }
  | { type: "prompt" }
  | (
    & { type: "before"; id: string; steps(): Promise<Step[]> }
    & Pick<GuardedCall, "isShell" | "conflicts" | "loadShellReader">
  )
  /** `steps` is for a call whose beginning was not seen. */
  | { type: "after"; id: string; steps(): Promise<Step[]>; failed: boolean; background: boolean }
  | { type: "allEnded" };

/** One hook call. */
export interface Tracking extends Site, Pick<Pass, "owner"> {
  event: FileEvent;
  actor: Actor;
  /** Its record in the registry, from before this event. */
  agent: Agent | undefined;
  /** Whether the agent can be told something `now`, only at its `next` hook, or not at this event at all. */
  hears: "now" | "next" | undefined;
  mode: "deny" | "warn";
  /** The id of the newest hold on the bus. */
  lastHold: number;
  env: Env;
  signal: AbortSignal;
}

/** What to answer. A denial comes with no notice. */
export interface Outcome {
  denial?: string;
  notice?: string;
}

/** An outcome, or none yet because one commit could not hold all the changes that were found. */
type Progress = Outcome & { unfinished?: { reading: string[] } };

// How long a hook goes on recording a change to very many files. Later hooks find the rest.
const CATCH_UP_MS = 2 * SECOND;

/** Works out what a hook call adds to the file record, and what its agent must hear. A denial holds with no commit. */
export async function prepareTracking(bus: Bus, tracking: Tracking): Promise<Prepared<Outcome>> {
  const first = await preparePass(bus, tracking, (pass) => track(pass, tracking));
  const commit: Prepared<Outcome>["commit"] = async (store, also) => {
    const atEnd = async (tx: Transaction, reached: Progress): Promise<void> =>
      reached.unfinished ? undefined : await also?.(tx, reached);
    let progress = await first.commit(store, atEnd);
    const deadline = store.now() + CATCH_UP_MS;
    while (progress.unfinished) {
      const { reading } = progress.unfinished;
      const isLast = store.now() > deadline;
      const next = await preparePass(bus, tracking, async (pass) => {
        if (!isLast) await lookAgain(pass, { all: true });
        return await tell(pass, tracking, [], reading);
      });
      progress = await next.commit(store, atEnd);
    }
    return progress;
  };
  return { ...first, commit };
}

function preparePass(
  bus: Bus,
  tracking: Tracking,
  work: (pass: Pass) => Promise<Progress>,
): Promise<Prepared<Progress>> {
  const { actor, agent, owner, cwd, worktree } = tracking;
  const herd = new Herd(bus);
  const shared = { disk: new Disk(), herd, agent: agent ?? actor, owner, cwd, worktree, now: Date.now() };
  const results = new Map<string, unknown>();
  return prepare(bus.store.local(), async (draft, isLocked) => {
    const slow = async <T>(name: string, work: () => T | Promise<T>): Promise<T | undefined> => {
      if (!results.has(name) && !isLocked) results.set(name, await work());
      return results.get(name) as T | undefined;
    };
    const { me, isNewSession } = await trackedAgentFor(draft, actor, () => herd.members(draft));
    if (tracking.event.type === "session" && isNewSession) forgetAll(draft, me);
    return await work({ ...shared, draft, slow, me });
  });
}

async function track(pass: Pass, tracking: Tracking): Promise<Progress> {
  const { event } = tracking;
  let warnings: string[] = [];
  const steps = event.type === "before" ? await pass.slow("steps", event.steps) ?? [] : [];
  if (event.type === "before") {
    const objections = await objectionsTo(pass, { ...tracking, ...event, steps });
    if (objections.length > 0 && tracking.mode === "deny") return { denial: asContext([describeDenial(objections)]) };
    warnings = objections.map(({ text }) => `a warning, though the call was not stopped. ${text}`);
    await beginCall(pass, event, steps);
    await lookAround(pass, tracking);
  } else if (event.type === "after") await afterCall(pass, tracking, event);
  else if (event.type === "allEnded") await closeAllCalls(pass);
  else {
    if (!isInTurn(tracking.agent?.state) || event.type === "session") await dropAllCalls(pass);
    await lookAround(pass, tracking);
  }
  const reads = trackedSteps(steps).filter(({ type }) => type === "read");
  return await tell(pass, tracking, warnings, reads.map(({ path }) => path));
}

/** Gives the agent its notices, unless the commit is full and there may be more. What it is not told stays in its inbox. */
async function tell(pass: Pass, { hears }: Tracking, warnings: string[], reading: string[]): Promise<Progress> {
  const isUnfinished = hears !== undefined && pass.draft.isFull;
  const lines = [...warnings, ...hears && !isUnfinished ? await takeNotices(pass, reading) : []];
  if (hears === "now" && !isUnfinished) return { notice: lines.length > 0 ? asContext(lines) : undefined };
  for (const line of lines) await post(pass.draft, pass.me.key, "lines", line);
  return isUnfinished ? { unfinished: { reading } } : {};
}

async function lookAround(pass: Pass, { event, lastHold }: Tracking): Promise<void> {
  await watchClaims(pass, lastHold);
  const hasMoved = await noteBranchMoves(pass);
  // A person has most likely edited files between two turns.
  if (event.type !== "session") await lookAgain(pass, { all: hasMoved || event.type === "prompt" });
}

async function afterCall(pass: Pass, tracking: Tracking, event: FileEvent & { type: "after" }): Promise<void> {
  const call = await pass.draft.get(RUNNING_CALLS, [pass.me.key, event.id]);
  if (!event.failed) {
    const steps = call?.steps ?? await asBegun(pass, await pass.slow("steps", event.steps) ?? []);
    await recordSteps(pass, event.background ? steps.map((step) => ({ ...step, background: true })) : steps);
  }
  if (call) await recordMentions(pass, call);
  await lookAround(pass, tracking);
  for (const root of call?.gitRoots ?? []) await settleWorktree(pass, root, tracking);
  if (call) closeCall(pass, event.id, call);
}

function describeDenial(objections: Objection[]): string {
  const passesAgain = objections.every(({ once }) => once !== undefined);
  const again = passesAgain ? ["If that work is meant to go, run the same command again, and it will pass."] : [];
  return [...objections.map(({ text }) => text), ...again].join("\n");
}

function asContext(lines: string[]): string {
  return withoutEndTags(lines.map((line) => `muxbus: ${line}`).join("\n"));
}
