import assert from "node:assert/strict";
import { join } from "node:path";
import { tryProcessInfo } from "../../src/platform/process/processes.ts";
import { e2e, isAlive, type Sandbox, until } from "../support/e2e.ts";
import { GATE, holds, lines, open, thread, wrap } from "./leases_rig.ts";

const LINUX = { skip: Deno.build.os !== "linux" && "only on Linux does Ctrl-Z wait for a commit" };

/** Starts muxbus as a shell with job control does, and returns its pid. `line` has `"$@"` for the command. */
async function job(bus: Sandbox, args: string[], line = '"$@"'): Promise<number> {
  bus.start(["bash", "-c", `set -m; ${line} & echo $! > job; exec sleep 600`, "bash", "muxbus", ...args]);
  return Number((await lines(bus, "job"))[0]);
}

const stopOf = (pid: number) => until(() => tryProcessInfo(pid)?.stopped, `the stop of ${pid}`);
const locksOf = (pid: number) =>
  Deno.readTextFileSync("/proc/locks").split("\n").filter((line) => line.includes(` WRITE ${pid} `));

e2e("Ctrl-Z waits for the end of a commit, works again afterwards, and leaves nohup as it was", async (bus) => {
  await bus.ok(thread("post --as bob first"));
  const lock = await Deno.open(join(bus.state, "store.lock"));
  await lock.lock(true);
  const pid = await job(bus, wrap(`echo > started; ${GATE}`), 'nohup "$@"');
  await until(() => locksOf(pid).some((line) => line.includes("->")), "the wait for the lock");
  Deno.kill(pid, "SIGHUP");
  Deno.kill(pid, "SIGTSTP");
  lock.close();
  await stopOf(pid);
  assert.deepEqual(locksOf(pid), []);
  assert.equal((await holds(bus))[0]?.Resource, "browser");
  Deno.kill(pid, "SIGCONT");
  await lines(bus, "started");
  Deno.kill(pid, "SIGTSTP");
  await stopOf(pid);
  await bus.ok(thread("post --as bob second"));
  Deno.kill(pid, "SIGCONT");
  open(bus);
  await until(() => !isAlive(pid), "the wrapper's end");
  assert.deepEqual(await holds(bus), []);
}, LINUX);

e2e("Ctrl-Z stops a command that waits for its pager", async (bus) => {
  await Promise.all([1, 2, 3].map(() => bus.ok(thread("post --as ada", "x".repeat(30_000)))));
  await bus.sh("mkfifo pager");
  const pid = await job(bus, thread("log --all --json"), '"$@" > pager');
  using pager = await Deno.open(join(bus.cwd, "pager"));
  await pager.read(new Uint8Array(1));
  Deno.kill(pid, "SIGTSTP");
  await stopOf(pid);
  Deno.kill(pid, "SIGKILL");
}, LINUX);
