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
import { findWorktree } from "../platform/worktree.ts";
import type { Store } from "../store/store.ts";
import type { Reader } from "../store/table.ts";
import { beginCall } from "./begin_call.ts";
import { Disk } from "./disk.ts";
import { asBegun, closeCall, recordMentions, recordSteps } from "./end_call.ts";
import { uncommitted } from "./git/status.ts";
import { type GuardedCall, objectionsTo } from "./guard/guard.ts";
import type { Objection } from "./guard/others_work.ts";
import { type Bus, Herd } from "./herd.ts";
import { lookAgain } from "./look_again.ts";
import { noteBranchMoves } from "./notices/branch.ts";
import { takeNotices } from "./notices/take.ts";
import { observe } from "./observe.ts";
import type { Pass, Site } from "./pass.ts";
import { RUNNING_CALLS } from "./record/calls.ts";
import { Draft } from "./record/draft.ts";
import { FILES } from "./record/file.ts";
import { post } from "./record/inbox.ts";
import { type Actor, TRACKED_AGENTS, trackedAgentFor } from "./record/tracked_agent.ts";
import { forgetAll } from "./record/watch_list.ts";
import { settle, unsettledFiles } from "./settle.ts";
import type { Step } from "./step.ts";
import { changedPaths, trackedSteps } from "./steps_of_call.ts";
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

/** A hook call's work, worked out with the writers' lock free. */
export interface Plan {
  /** The denial holds even if the plan is never committed. */
  denial?: string;
  /** Commits it to the local store, and gives the answer. If the record has moved on, it is worked out again. */
  commit(store: Store): Promise<Outcome>;
}

/** Works out what a hook call adds to the file record, and what its agent must hear. It writes nothing. */
export async function planTracking(bus: Bus, tracking: Tracking): Promise<Plan> {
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
  const run = async (reader: Reader, isLocked: boolean): Promise<{ draft: Draft; outcome: Outcome }> => {
    const draft = new Draft(reader);
    const slow = async <T>(name: string, work: () => T | Promise<T>): Promise<T | undefined> => {
      if (!results.has(name) && !isLocked) results.set(name, await work());
      return results.get(name) as T | undefined;
    };
    const lastSession = (await draft.get(TRACKED_AGENTS, [actor.id]))?.session;
    const pass: Pass = { ...shared, draft, slow, me: await trackedAgentFor(draft, actor) };
    if (tracking.event.type === "session" && lastSession !== actor.session) forgetAll(draft, pass.me);
    return { draft, outcome: await track(pass, tracking) };
  };
  const first = await bus.store.local().read((reader) => run(reader, false));
  return {
    denial: first.outcome.denial,
    commit: async (store) =>
      !first.draft.changed ? first.outcome : await store.transact(async (tx) => {
        if (first.draft.applyTo(tx)) return first.outcome;
        const second = await run(tx, true);
        second.draft.applyTo(tx);
        return second.outcome;
      }),
  };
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
  else if (event.type === "allEnded") await endAllCalls(pass);
  else {
    // A turn that a person interrupted has left its call behind, and nobody knows when that ended.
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

async function settleWorktree(pass: Pass, root: string, options: Pick<Tracking, "env" | "signal">): Promise<void> {
  const found = await pass.slow(`status ${root}`, async () => {
    const worktree = findWorktree(root);
    const paths = worktree ? await unsettledFiles(pass.draft, worktree) : [];
    const askedAt = Date.now();
    // The daemon's sweep makes up for a failure.
    const status = paths.length > 0 && await uncommitted(worktree!, options).catch(() => undefined);
    return status && { paths, status: { uncommitted: status, askedAt } };
  });
  if (!found) return;
  for (const path of found.paths) {
    if (pass.draft.isFull) return;
    const record = await observe(pass, path);
    if (settle(path, record, found.status)) pass.draft.set(FILES, [path], record);
  }
}

/** A call that was refused or cut short has no hook of its own after it. */
async function endAllCalls(pass: Pass): Promise<void> {
  for (const { key: [, id], value: call } of await pass.draft.list(RUNNING_CALLS, { prefix: [pass.me.key] })) {
    if (call.owner !== pass.owner) continue;
    for (const path of call.steps.flatMap(changedPaths)) if (!pass.draft.isFull) await observe(pass, path);
    closeCall(pass, id, call);
  }
}

async function dropAllCalls({ draft, me }: Pass): Promise<void> {
  for (const { key } of await draft.list(RUNNING_CALLS, { prefix: [me.key] })) draft.delete(RUNNING_CALLS, key);
}

function describeDenial(objections: Objection[]): string {
  const passesAgain = objections.every(({ once }) => once !== undefined);
  const again = passesAgain ? ["If that work is meant to go, run the same command again, and it will pass."] : [];
  return [...objections.map(({ text }) => text), ...again].join("\n");
}

function asContext(lines: string[]): string {
  return withoutEndTags(lines.map((line) => `muxbus: ${line}`).join("\n"));
}
