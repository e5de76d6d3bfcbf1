import { type Conflict, describeConflicts } from "../../leases/paths/guard.ts";
import type { Env } from "../../platform/env.ts";
import { findWorktree } from "../../platform/worktree.ts";
import { isDirectory, isWithin } from "../disk.ts";
import type { Pass } from "../pass.ts";
import { saveTrackedAgent, TRACKED_AGENTS } from "../record/tracked_agent.ts";
import type { FileStep, Step } from "../step.ts";
import { changedPaths, isFileStep, type LoadShellReader, trackedSteps } from "../steps_of_call.ts";
import { shownPath } from "../wording.ts";
import { describeLostUpdates, type LostUpdate, lostUpdate } from "./lost_update.ts";
import { type Objection, objectToRisk, type Risk } from "./others_work.ts";

/** A call that is about to run, and what judging it takes from its caller. */
export interface GuardedCall {
  steps: Step[];
  /** It is a shell line. The claims on a file tool's files have been checked already. */
  isShell: boolean;
  env: Env;
  signal: AbortSignal;
  loadShellReader: LoadShellReader;
  /** The holds of others on some paths. */
  conflicts(paths: string[]): Promise<Conflict[]>;
}

const MAX_REMEMBERED = 32;

/** Why a call would destroy the work of others. An objection that comes once is left out the second time. */
export async function objectionsTo(pass: Pass, call: GuardedCall): Promise<Objection[]> {
  const { draft, me, now } = pass;
  const conflicts = async (paths: string[]): Promise<Conflict[]> =>
    paths.length > 0 && await pass.herd.mayHaveClaims()
      ? await pass.slow(`conflicts ${JSON.stringify(paths)}`, () => call.conflicts(paths)) ?? []
      : [];
  const claimed = await conflicts(call.isShell ? call.steps.filter(isFileStep).flatMap(changedPaths) : []);
  if (claimed.length > 0) return [{ text: describeConflicts(claimed, now) }];

  const updates: LostUpdate[] = [];
  const risks: Risk[] = await risksOfGit(pass, call);
  for (const { path, type } of overwritten(trackedSteps(call.steps))) {
    if (isDirectory(path)) {
      const command = `Removing ${shownPath(path, pass.cwd)}`;
      if (type === "remove") risks.push({ type: "discard", command, files: new Map([[path, {}]]) });
    } else if (!draft.isFull) updates.push(...[await lostUpdate(pass, path)].filter((update) => update !== undefined));
  }
  const objections: Objection[] = updates.length > 0 ? [{ text: await describeLostUpdates(pass, updates) }] : [];
  for (const risk of risks) {
    const objection = await objectToRisk(pass, risk, conflicts);
    if (objection && !me.deniedOnce?.includes(objection.once!)) objections.push(objection);
  }
  // While another objection stands, the agent is not told that a second try would pass.
  if (objections.length > 0 && objections.every(({ once }) => once !== undefined)) {
    me.deniedOnce = [...me.deniedOnce ?? [], ...objections.map(({ once }) => once!)].slice(-MAX_REMEMBERED);
    saveTrackedAgent(draft, me);
  }
  return objections;
}

/** The paths whose content the steps would lose. What an earlier step has moved away is safe. */
function overwritten(steps: FileStep[]): Pick<FileStep, "path" | "type">[] {
  const found = new Map<string, FileStep["type"]>();
  const moved: string[] = [];
  for (const step of steps) {
    if (step.type === "read" || step.type === "edit") continue;
    const path = step.type === "move" ? step.to : step.path;
    if (!found.has(path) && !moved.some((source) => isWithin(path, source))) found.set(path, step.type);
    if (step.type !== "move") continue;
    if (!found.has(step.path) && leavesWorktree(step, steps)) found.set(step.path, "remove");
    moved.push(step.path);
  }
  return [...found].map(([path, type]) => ({ path, type }));
}

/** To its author, work that is moved out of the worktree and not moved back is gone. */
function leavesWorktree({ path, to }: FileStep & { type: "move" }, steps: FileStep[]): boolean {
  const root = findWorktree(path)?.root;
  if (root === undefined || root === path || isWithin(to, root)) return false;
  return !steps.some((step) => step.type === "move" && step.path === to && isWithin(step.to, root));
}

/** An agent that has the bus to itself does not wait for git. */
async function risksOfGit({ draft, herd, me, slow }: Pass, call: GuardedCall): Promise<Risk[]> {
  const { steps, env, signal, loadShellReader } = call;
  const git = steps.filter((step) => step.type === "git");
  if (git.length === 0) return [];
  const isAlone = (await draft.list(TRACKED_AGENTS, { limit: 2 })).every(({ value }) => value.key === me.key);
  if (isAlone && !await herd.mayHaveClaims()) return [];
  const { gitRisks } = await loadShellReader();
  return (await slow("git risks", () => gitRisks(git, { env, signal })) ?? []).map(withoutNestedWorktrees);
}

/** Git lists a nested worktree as untracked, but only `clean -ff` touches what is in it. */
function withoutNestedWorktrees(risk: Risk): Risk {
  if (risk.command.startsWith("git clean")) return risk;
  return {
    ...risk,
    files: new Map([...risk.files].filter(([path]) => !isDirectory(path) || findWorktree(path)?.root !== path)),
  };
}
