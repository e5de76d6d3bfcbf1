import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/lib/project.ts";
import { type Process, type Sandbox, until } from "./e2e.ts";

/** Starts one of the two scripts that look for broken promises. */
export function startTrial(bus: Sandbox, name: "torture" | "night", ...args: string[]): Process {
  const env = { NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1", MUXBUS_TEST_TMP: Deno.env.get("MUXBUS_TEST_TMP") };
  const script = join(ROOT, `scripts/${name}.ts`);
  return bus.start([Deno.execPath(), "run", "-A", "--no-config", script, ...args], { env });
}

/** The processes whose working directory is in the sandbox of a run. Only Linux tells. */
export function processesOf(root: string): string[] {
  return (existsSync("/proc/self/environ") ? [...Deno.readDirSync("/proc")] : []).flatMap(({ name }) => {
    try {
      return Deno.readLinkSync(`/proc/${name}/cwd`).startsWith(root) ? [name] : [];
    } catch {
      return [];
    }
  });
}

/** Checks that a run has left no file and no process. */
export async function leavesNothing(run: Process): Promise<void> {
  const root = run.stdout.match(/^seed .* in (\S+)$/m)![1]!;
  assert.equal(existsSync(root), false);
  await until(() => processesOf(root).length === 0, () => `the end of ${processesOf(root)}`);
}
