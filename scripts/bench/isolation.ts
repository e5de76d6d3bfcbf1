import { signalChild } from "../../src/platform/process/run_tool.ts";

const UNSHARE = ["--user", "--map-root-user", "--net", "--pid", "--fork", "--mount-proc", "--kill-child"];
// The shell stays as process 1, where it reaps orphans and so keeps the count of their CPU time.
const INIT = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && "$@"; exit $?';

/**
 * Runs a command with loopback as its only network, and with a process table of its own. Whatever it starts ends with
 * it. Returns its exit code.
 */
export async function runIsolated(argv: string[], env: Record<string, string>): Promise<number> {
  if (Deno.build.os !== "linux") throw new Error("this needs Linux, for its namespaces and /proc");
  const child = new Deno.Command("unshare", { args: [...UNSHARE, "sh", "-c", INIT, "sh", ...argv], env }).spawn();
  // Process 1 of a namespace ignores gentler signals.
  const stop = (): void => void signalChild(child, "SIGKILL");
  for (const signal of ["SIGINT", "SIGTERM"] as const) Deno.addSignalListener(signal, stop);
  return (await child.status).code;
}
