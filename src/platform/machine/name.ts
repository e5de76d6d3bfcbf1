// Panes, processes and holders are stored under their machine's name, so that name must outlast a change of host name.
// A machine keeps the first that it had. It stands in the state directory, in a file for each of the machine's keys.
import { type Env, setting } from "../env.ts";
import { removeIfPresent } from "../files.ts";
import { fingerprint } from "../fingerprint.ts";
import { stateDir } from "../state_dir.ts";
import { system } from "../system/current.ts";
import { nameFromOldDaemon } from "./old_daemon.ts";

/** What the system says of a machine. */
export interface Machine {
  hostName: string;
  quickKey: string;
  lastingKeys(): string[];
}

/** The host names that a machine has had, oldest first. */
export type HostNames = [first: string, ...later: string[]];

let known: HostNames | undefined;

/** The name under which this machine appears on the bus: `MUXBUS_HOST`, else its first host name. */
export function machineName(env: Env): string {
  return setting(env, "HOST") ?? hostNames(env)[0];
}

/** The host names that this machine has been seen to have. They are read once in a process. */
export function hostNames(env: Env): HostNames {
  if (known) return known;
  let directory: string;
  try {
    directory = stateDir(env);
  } catch {
    return [Deno.hostname()];
  }
  const machine = thisMachine(Deno.hostname());
  const { names, isSaved } = recallNames(directory, machine);
  // Only the store makes the state directory, and this command may be about to open it for the first time.
  if (!isSaved) addEventListener("unload", () => recallNames(directory, machine));
  return known = names;
}

/** What the system says of this machine while it has a host name. */
export function thisMachine(hostName: string): Machine {
  return {
    hostName,
    // With no quick key, the lasting keys are asked for once for each new host name.
    quickKey: system().quickKey() ?? `name ${hostName}`,
    lastingKeys(): string[] {
      try {
        return system().lastingKeys();
      } catch {
        return [];
      }
    },
  };
}

/** The host names of `machine` that a state directory knows, with its present one. It saves what is new, if it can. */
export function recallNames(directory: string, machine: Machine): { names: HostNames; isSaved: boolean } {
  const folder = `${directory}/machines`;
  const fileOf = (key: string): string => `${folder}/${fingerprint(key).toString(36)}`;
  const quick = readNames(fileOf(machine.quickKey));
  if (quick?.includes(machine.hostName)) return { names: quick, isSaved: true };
  if (!makeFolder(folder)) return { names: quick ?? [machine.hostName], isSaved: false };

  const files = [...machine.lastingKeys(), machine.quickKey].map(fileOf);
  const before = quick ?? files.map(readNames).find(Boolean) ?? [nameFromOldDaemon(directory) ?? machine.hostName];
  const names = [...new Set([...before, machine.hostName])] as HostNames;
  try {
    for (const file of files) writeNames(file, names);
    return { names, isSaved: true };
  } catch {
    return { names, isSaved: false };
  }
}

function readNames(file: string): HostNames | undefined {
  try {
    const [first, ...later] = Deno.readTextFileSync(file).split("\n").filter(Boolean);
    return first ? [first, ...later] : undefined;
  } catch {
    return undefined;
  }
}

/** Replaces the file whole: a command that found it empty would take the present host name for the first. */
function writeNames(file: string, names: HostNames): void {
  const draft = `${file}.${crypto.randomUUID()}`;
  try {
    Deno.writeTextFileSync(draft, `${names.join("\n")}\n`, { mode: 0o600 });
    Deno.renameSync(draft, file);
  } finally {
    removeIfPresent(draft);
  }
}

/** Whether `folder` is there now. The directory around it is never made. */
function makeFolder(folder: string): boolean {
  try {
    Deno.mkdirSync(folder, { mode: 0o700 });
    return true;
  } catch (error) {
    return error instanceof Deno.errors.AlreadyExists;
  }
}
