import type { Env } from "./env.ts";
import { probeProcess, type ProcessRef, processRef, tryProcessInfo } from "./processes.ts";
import { sleep } from "./timers.ts";

const LOOK_EVERY_MS = 25;

/** Ends a process and all that it started: with SIGTERM, and whatever is left after `graceMs` with SIGKILL. */
export async function stopTree(pid: number, graceMs: number, env: Env): Promise<void> {
  let tree = withDescendants([pid], env);
  const signalAll = (signal: Deno.Signal): void => {
    for (const process of tree) {
      try {
        if (probeProcess(process, env) === "alive") Deno.kill(process.pid, signal);
      } catch {
        // It has ended meanwhile, or belongs to another user.
      }
    }
  };
  signalAll("SIGTERM");
  for (let waited = 0; tree.length > 0 && waited < graceMs; waited += LOOK_EVERY_MS) {
    await sleep(LOOK_EVERY_MS);
    tree = tree.filter((process) => probeProcess(process, env) === "alive");
  }
  tree = withDescendants(tree.map((process) => process.pid), env);
  signalAll("SIGKILL");
}

/** Parents come before their children, so that a script is stopped before it can go on to its next line. */
function withDescendants(roots: number[], env: Env): ProcessRef[] {
  const parents = roots.length > 0 ? parentsByPid() : [];
  const tree = new Set(roots);
  for (const member of tree) for (const [pid, parent] of parents) if (parent === member) tree.add(pid);
  return [...tree].flatMap((pid) => processRef(pid, env) ?? []);
}

function parentsByPid(): [pid: number, parent: number][] {
  if (Deno.build.os === "linux") {
    const pids = [...Deno.readDirSync("/proc")].map(({ name }) => Number(name)).filter((pid) => pid > 0);
    return pids.map((pid) => [pid, tryProcessInfo(pid)?.parent ?? 0]);
  }
  const { stdout } = new Deno.Command("/bin/ps", { args: ["-A", "-o", "pid=,ppid="] }).outputSync();
  return [...new TextDecoder().decode(stdout).matchAll(/(\d+) +(\d+)/g)].map((
    [, pid, parent],
  ) => [Number(pid), Number(parent)]);
}
