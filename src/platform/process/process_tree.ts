import type { Env } from "../env.ts";
import {
  allProcesses,
  environmentHas,
  probeProcess,
  processesOfGroup,
  type ProcessInfo,
  type ProcessRef,
  processRef,
  tryProcessInfo,
} from "./processes.ts";
import { sleep } from "../timers.ts";
import { ownPid } from "./own.ts";

const LOOK_EVERY_MS = 25;
const KILL_ROUNDS = 40;

/** How to stop processes. */
export interface StopOptions {
  graceMs: number;
  env: Env;
  /** Text in the environment of all that they started. It finds those whose parent has ended. */
  mark?: string;
  /** The pid of a descendant that serves others too. It is left alone, with all that it started, unless a root is among those. */
  spared?: number;
}

/** Ends processes and all that they started: with SIGTERM, and whatever is left after the grace with SIGKILL. */
export async function stopProcesses(roots: ProcessRef[], { graceMs, env, mark, spared }: StopOptions): Promise<void> {
  const alive = (processes: ProcessRef[]): ProcessRef[] =>
    processes.filter((one) => probeProcess(one, env) === "alive");
  const widen = (known: ProcessRef[]): ProcessRef[] => {
    const kept = new Set(treeOf(spared ? [spared] : [], env).map(({ pid }) => pid));
    if (roots.some(({ pid }) => kept.has(pid))) kept.clear();
    return treeOf(alive(known).map(({ pid }) => pid), env, mark).filter(({ pid }) => !kept.has(pid));
  };
  let tree = widen(roots);
  signalAll(tree, "SIGTERM");
  signalAll(tree, "SIGCONT");
  await untilExited(tree, env, graceMs);
  // Several rounds, since a process may fork between the listing and the signal.
  for (let round = 0; round < KILL_ROUNDS && (tree = widen(tree)).length > 0; round++) {
    signalAll(tree, "SIGKILL");
    await sleep(LOOK_EVERY_MS);
  }
}

/** Waits up to `ms` until none of the processes is alive, and returns whether that is so. */
export async function untilExited(processes: ProcessRef[], env: Env, ms: number): Promise<boolean> {
  const deadline = performance.now() + ms;
  while (processes.some((one) => probeProcess(one, env) === "alive")) {
    if (performance.now() >= deadline) return false;
    await sleep(LOOK_EVERY_MS);
  }
  return true;
}

/** Processes with their descendants. Parents come first, so that a script is stopped before its next line. */
export function treeOf(roots: number[], env: Env, mark?: string): ProcessRef[] {
  // Where not even this process can be identified, there may be no list to read.
  const all = (roots.length > 0 || mark) && processRef(ownPid(), env) ? processesAround(roots) : [];
  const session = tryProcessInfo(ownPid())?.session;
  // An orphan in a session of its own, such as a tmux server, may serve others by now.
  const marked = all.filter((each) => mark && each.session === session && environmentHas(each.pid, mark))
    .map(({ pid }) => pid);
  const tree = new Set([...roots, ...marked]);
  for (const member of tree) for (const { pid, parent } of all) if (parent === member) tree.add(pid);
  return [...tree].flatMap((pid) => processRef(pid, env) ?? []);
}

/** Every process. A sandbox that refuses that list may still show the groups of `roots` and of this process. */
function processesAround(roots: number[]): ProcessInfo[] {
  const all = allProcesses();
  if (all.length > 0) return all;
  const groups = new Set([ownPid(), ...roots].flatMap((pid) => tryProcessInfo(pid)?.group ?? []));
  return [...groups].flatMap(processesOfGroup);
}

/** Signals each of the processes that still runs. */
export function signalAll(processes: ProcessRef[], signal: Deno.Signal): void {
  for (const { pid, started } of processes) {
    try {
      if (tryProcessInfo(pid)?.started === started) Deno.kill(pid, signal);
    } catch {
      // It has ended meanwhile, or belongs to another user.
    }
  }
}
