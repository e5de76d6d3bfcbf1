import { join } from "node:path";
import { type Process, type Sandbox, until } from "../support/e2e.ts";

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
