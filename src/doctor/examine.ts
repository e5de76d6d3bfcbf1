import { socketAddress } from "../client/address.ts";
import { HARNESSES } from "../harnesses/harnesses.ts";
import { MULTIPLEXERS } from "../panes/adapters.ts";
import type { Caller } from "../platform/process/caller.ts";
import { checkDaemon } from "./daemon.ts";
import { failedWith, type Finding } from "./finding.ts";
import { checkGitGuard } from "./git_guard.ts";
import { checkHarness } from "./harnesses.ts";
import { checkMultiplexer } from "./multiplexers.ts";
import { checkRelay } from "./relay.ts";
import { checkSettingsFiles } from "./settings_files.ts";
import { checkIdentity, checkPath, checkSandbox, checkSettings } from "./shell.ts";
import { checkStore, hasStore } from "./store.ts";

/** Makes every check. It takes no `Context`, since what keeps one from being built is among the things to report. */
export async function examine(caller: Caller, socketFlag: string | undefined): Promise<Finding[]> {
  const { env } = caller;
  const store = attempt("store", () => checkStore(env));
  // A damaged store would crash this process, and one that is not there yet should not be made.
  const usable = async (): Promise<boolean> => (await store).every(({ status }) => status !== "fail") && hasStore(env);
  const findings = await Promise.all([
    attempt("settings", () => checkSettings(env)),
    attempt("settings", () => checkSettingsFiles(caller)),
    store,
    attempt("daemon", async () => {
      const socket = socketAddress(env, socketFlag);
      const daemon = await checkDaemon(socket, env);
      return [daemon, ...daemon.status === "ok" ? await checkRelay(socket, caller) : []];
    }),
    ...MULTIPLEXERS.map((adapter) => attempt(adapter.name, () => checkMultiplexer(adapter, env))),
    attempt("path", () => checkPath(env)),
    ...HARNESSES.map((harness) =>
      attempt(harness.kind, async () => await checkHarness(harness, caller, await usable()))
    ),
    attempt("git", () => checkGitGuard(caller)),
    attempt("identity", async () => await checkIdentity(caller, await usable())),
    attempt("sandbox", () => checkSandbox(env)),
  ]);
  return findings.flat();
}

/** A check that cannot be made is a finding too, and does not keep the others from being made. */
async function attempt(
  check: string,
  run: () => Finding | Finding[] | Promise<Finding | Finding[]>,
): Promise<Finding[]> {
  try {
    return [await run()].flat();
  } catch (error) {
    return [failedWith(check, error)];
  }
}
