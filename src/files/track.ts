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
import type { Env } from "../platform/env.ts";
import { withoutEndTags } from "../platform/quoting.ts";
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
import { type Actor, TRACKED_AGENTS, trackedAgentFor } from "./record/tracked_agent.ts";
import { forgetAll } from "./record/watch_list.ts";
import { settleWorktree } from "./settle.ts";
import type { Step } from "./step.ts";
import { trackedSteps } from "./steps_of_call.ts";
import { watchClaims } from "./watch_claims.ts";

/** What has happened, as far as files go. */
export type FileEvent =
  | { type: "session" }
  | { type: "prompt" }
  | ({ type: "before"; id: string; steps(): Step[] } & Pick<GuardedCall, "isShell" | "conflicts">)
  /** `steps` is for a call whose beginning was not seen. */
  | { type: "after"; id: string; steps(): Step[]; failed: boolean; background: boolean }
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

/** Works out what a hook call adds to the file record, and what its agent must hear. A denial holds with no commit. */
export function prepareTracking(bus: Bus, tracking: Tracking): Promise<Prepared<Outcome>> {
  const { actor, agent, owner, cwd, worktree } = tracking;
  const shared = {
    disk: new Disk(),
    herd: new Herd(bus),
    agent: agent ?? actor,
    owner,
    cwd,
    worktree,
    now: Date.now(),
  };
  const results = new Map<string, unknown>();
  return prepare(bus.store.local(), async (draft, isLocked) => {
    const slow = async <T>(name: string, work: () => T | Promise<T>): Promise<T | undefined> => {
      if (!results.has(name) && !isLocked) results.set(name, await work());
      return results.get(name) as T | undefined;
    };
    const lastSession = (await draft.get(TRACKED_AGENTS, [actor.id]))?.session;
    const pass: Pass = { ...shared, draft, slow, me: await trackedAgentFor(draft, actor) };
    if (tracking.event.type === "session" && lastSession !== actor.session) forgetAll(draft, pass.me);
    return await track(pass, tracking);
  });
}

async function track(pass: Pass, tracking: Tracking): Promise<Outcome> {
  const { event, hears } = tracking;
  let warnings: string[] = [];
  const steps = event.type === "before" ? await pass.slow("steps", event.steps) ?? [] : [];
  if (event.type === "before") {
    const objections = await objectionsTo(pass, { ...tracking, ...event, steps });
    if (objections.length > 0 && tracking.mode === "deny") return { denial: asContext([describeDenial(objections)]) };
    warnings = objections.map(({ text }) => `a warning, though the call was not stopped. ${text}`);
    await lookAround(pass, tracking);
    await beginCall(pass, event.id, steps);
  } else if (event.type === "after") await afterCall(pass, tracking, event);
  else if (event.type === "allEnded") await closeAllCalls(pass);
  else {
    if (!isInTurn(tracking.agent?.state) || event.type === "session") await dropAllCalls(pass);
    await lookAround(pass, tracking);
  }
  const reads = trackedSteps(steps).filter(({ type }) => type === "read");
  const lines = [...warnings, ...hears ? await takeNotices(pass, reads.map(({ path }) => path)) : []];
  if (hears === "now") return { notice: lines.length > 0 ? asContext(lines) : undefined };
  for (const line of lines) await post(pass.draft, pass.me.key, "lines", line);
  return {};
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
