import { system } from "../system/current.ts";

// These releases stored everything under the host name of the moment, and did not record it.
const OLD_RELEASE = /^0\.[0-2]\./;

/**
 * The name that an old release gave this machine, which may have another by the time of the upgrade. Its daemon left
 * the name in its lock file, beside what proves that it ran here.
 */
export function nameFromOldDaemon(directory: string): string | undefined {
  try {
    const sharedStores = [...Deno.readDirSync(directory)].filter(({ name }) => name.startsWith("kv-"));
    return [".", ...sharedStores.map(({ name }) => name)]
      .map((folder) => nameInLock(`${directory}/${folder}/bus.sock.lock`))
      .find(Boolean);
  } catch {
    return undefined;
  }
}

function nameInLock(path: string): string | undefined {
  try {
    const { version, process: { pid, started, space } } = JSON.parse(Deno.readTextFileSync(path));
    const here = ` ${system().pidNamespace()}`;
    if (!OLD_RELEASE.test(version) || !space.endsWith(here)) return undefined;
    // Where the namespace names no boot, the proof is that the daemon still runs.
    return system().namesBoot || system().processInfo(pid)?.started === started
      ? space.slice(0, -here.length)
      : undefined;
  } catch {
    return undefined;
  }
}
