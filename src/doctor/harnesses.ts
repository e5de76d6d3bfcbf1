import type { Agent } from "../agents/registry/agent.ts";
import { readPolicy } from "../agents/registry/policy.ts";
import { listAgents } from "../agents/registry/records.ts";
import type { Harness } from "../harnesses/harness.ts";
import { formatAge } from "../platform/duration.ts";
import { type Env, firstSet, isOn } from "../platform/env.ts";
import { systemCause } from "../platform/errors.ts";
import type { SetupCaller } from "../setup/locations.ts";
import { type PartStatus, setupStatus } from "../setup/status.ts";
import { openStore } from "../store/store.ts";
import { fail, type Finding, ok, warn } from "./finding.ts";
import { tryHook } from "./hook_trial.ts";

/** Whether a coding agent's files hold all that `muxbus setup` puts there, its hooks work, and it has used them. */
export async function checkHarness(harness: Harness, caller: SetupCaller, storeIsUsable: boolean): Promise<Finding[]> {
  const { kind } = harness;
  const { installed, directory, parts, advice, hookCommands } = setupStatus(harness, caller);
  if (!installed) return [ok(kind, "not installed")];
  const [missing, wired] = [namesIn("missing", parts), namesIn("wired", parts)];
  const unreadable = new Map(parts.flatMap(({ path, problem }) => problem ? [[path, problem]] : []));
  const faults = [
    ...[...unreadable].map(([path, problem]) => fail(kind, problem, `mend ${path}, then run \`muxbus setup ${kind}\``)),
    ...missing ? [warn(kind, `not wired: ${missing}`, `muxbus setup ${kind}`)] : [],
    ...advice.map((text) => warn(kind, "its settings keep the wiring from working fully", text)),
  ];
  return [
    ...faults.length > 0 ? faults : [ok(kind, `wired in ${directory}: ${wired}`)],
    ...hookCommands.length > 0 ? await checkHooks(harness, hookCommands, caller.env, storeIsUsable) : [],
  ];
}

async function checkHooks(harness: Harness, commands: string[], env: Env, storeIsUsable: boolean): Promise<Finding[]> {
  const { kind } = harness;
  const last = storeIsUsable ? await lastReporter(kind, env) : undefined;
  const report = last
    ? `${last.id} last reported ${formatAge(Date.now() - last.updated)} ago`
    : "no report from it is on record";
  const faults: Finding[] = [];
  for (const command of commands) {
    const fault = await tryHook(command, harness, env).catch((error: unknown) => {
      const remedy = "run `muxbus doctor` where it can write to $TMPDIR";
      faults.push(warn(kind, `its hook could not be tried (${systemCause(error)}); ${report}`, remedy));
    });
    const remedy = "check that `muxbus` on PATH is this program, or install it again";
    if (fault) faults.push(fail(kind, `its hook \`${command}\` does not work, as ${fault}; ${report}`, remedy));
  }
  const skip = firstSet(env, "MUXBUS_SKIP", "HERDLET_SKIP");
  if (skip && isOn(skip.value)) {
    faults.push(warn(kind, `$${skip.name} turns its hooks off if it starts here; ${report}`, `unset ${skip.name}`));
  }
  return faults.length > 0 ? faults : [ok(kind, `its hook works in a trial; ${report}`)];
}

/** The agent of this kind whose hooks reported last. */
async function lastReporter(kind: string, env: Env): Promise<Agent | undefined> {
  const agents = await openStore(env).read((reader) => listAgents(reader, readPolicy(env)));
  return agents.filter(({ agent, hooked }) => hooked && agent === kind).sort((a, b) => b.updated - a.updated)[0];
}

function namesIn(state: PartStatus["state"], parts: PartStatus[]): string {
  return [...new Set(parts.filter((part) => part.state === state).map(({ name }) => name))].join(", ");
}
