import { join } from "node:path";
import { isAlive, type Process, Sandbox, until } from "../support/e2e.ts";
import { within } from "../support/until.ts";

/** A shell line that says `ready` and runs until {@link open} is called. */
export const GATE = "echo ready; until [ -e gate ]; do sleep 0.02; done";

/** Lets every {@link GATE} end. */
export function open(bus: Sandbox): void {
  Deno.writeTextFileSync(join(bus.cwd, "gate"), "");
}

/** The arguments of a `thread` command, split at spaces. */
export function thread(line: string, ...more: string[]): string[] {
  return ["thread", ...line.split(" "), ...more];
}

/** The arguments that run a shell line under a lease on `browser`. */
export function wrap(script: string, flags = "--as ada --ttl 10m"): string[] {
  return thread(`with browser ${flags} -- sh -c`, script);
}

/** Starts muxbus and waits until it has printed `text`. */
export async function started(bus: Sandbox, args: string[], text: string): Promise<Process> {
  const process = bus.spawn(args);
  await process.waitFor(text);
  return process;
}

/** What `thread status --json` says. */
export function holds(bus: Sandbox) {
  return bus.json(thread("status --json"));
}

/** The messages of a thread, as `KIND NAME`. */
export async function story(bus: Sandbox, id?: string): Promise<string[]> {
  const messages = await bus.json<{ Kind: string; By: { Name: string } }[]>(
    thread(`log --json ${id ? `--thread ${id}` : "--all"}`),
  );
  return messages.map(({ Kind, By }) => `${Kind} ${By.Name}`);
}

/** The lines of a file in the working directory, once it has at least `count`. */
export function lines(bus: Sandbox, name: string, count = 1): Promise<string[]> {
  return until(() => {
    const found = Deno.readTextFileSync(join(bus.cwd, name)).split("\n").slice(0, -1);
    return found.length >= count && found;
  }, `${count} lines in ${name}`);
}

/** Runs scenarios at once, each in a sandbox of its own. */
export async function sideBySide(scenarios: Record<string, (bus: Sandbox) => Promise<void>>): Promise<void> {
  const results = await Promise.allSettled(
    Object.entries(scenarios).map(async ([name, scenario]) => {
      const bus = await Sandbox.create();
      try {
        if (!await within(100_000, scenario(bus))) throw new Error(`no end:\n${bus.running().join("\n")}`);
      } catch (cause) {
        throw new Error(name, { cause });
      } finally {
        await bus.dispose();
      }
    }),
  );
  const errors = results.flatMap((result) => result.status === "rejected" ? [result.reason] : []);
  if (errors.length > 0) throw new AggregateError(errors);
}

/** Starts a `with` whose script runs on, and returns it with the pid of its command. */
export async function holding(bus: Sandbox, flags?: string, script = "exec sleep 600") {
  const wrapper = bus.spawn(wrap(`echo $$ > command; ${script}`, flags));
  return { wrapper, command: Number((await lines(bus, "command"))[0]) };
}

/** A shell line that prints a process's state, such as `Z`, and nothing once it is gone. */
export function stateOf(pid: number): string {
  return Deno.build.os === "linux" ? `cut -d ' ' -f 3 /proc/${pid}/stat` : `ps -o stat= -p ${pid}`;
}

/** Makes one name one holder, as it is in one shell. Otherwise each command has a session of its own. */
export function inOneShell(bus: Sandbox): void {
  bus.env.MUXBUS_PID = String(Deno.pid);
}

/** Queues a `with` that prints `alone`, or `overlap` if the process `pid` still runs. */
export function successor(bus: Sandbox, pid: number, name = "bob"): Promise<Process> {
  const script = `if ${stateOf(pid)} | grep -qv Z; then echo overlap; else echo alone; fi`;
  return started(bus, wrap(script, `--as ${name} --ttl 10m --wait 10m`), "waiting up to");
}

/** Kills a process, and waits until it is dead. */
export async function slay(pid: number): Promise<void> {
  Deno.kill(pid, "SIGKILL");
  await until(() => !isAlive(pid), `the death of ${pid}`);
}

/** The exit code of `thread check browser`. */
export async function check(bus: Sandbox, flags: string, env?: Record<string, string>): Promise<number> {
  return (await bus.run(thread(`check browser ${flags}`), { env })).code;
}
