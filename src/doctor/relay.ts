import type { Address } from "../client/address.ts";
import { Client } from "../client/client.ts";
import { type DaemonInfo, liveDaemon } from "../client/daemon_info.ts";
import { type Answer, RELAY_FORMAT, RELAYED_VARIABLES, type RelayedCall, relayPointer } from "../client/relay.ts";
import { DEFAULT_HARNESS } from "../harnesses/harnesses.ts";
import type { Env } from "../platform/env.ts";
import { expandHome, readTextIfPresent } from "../platform/files.ts";
import type { Caller } from "../platform/process/caller.ts";
import { spelledStateDir } from "../platform/state_dir.ts";
import { sleep } from "../platform/timers.ts";
import { busDir, storeUrl } from "../store/location.ts";
import { ANSWER_MS, RESTART } from "./daemon.ts";
import { type Finding, ok, warn } from "./finding.ts";

const RENEWAL_MS = 1000;

/** Whether the daemon would answer the hooks of an agent that starts here. Nothing where there is no daemon to ask. */
export async function checkRelay({ path }: Address, { env, cwd = "/", pid = 0 }: Caller): Promise<Finding[]> {
  const client = storeUrl(env) === undefined ? await Client.connect(path) : undefined;
  // With no event in its input, a call changes nothing.
  const call: RelayedCall = {
    format: RELAY_FORMAT,
    agent: DEFAULT_HARNESS.kind,
    ticket: "doctor",
    sent: Date.now(),
    pid,
    cwd,
    input: "",
    env: Object.fromEntries(RELAYED_VARIABLES.map((name) => [name, env[name]])),
  };
  const answer = await client?.request<Answer>("hook", call, ANSWER_MS).catch(() => undefined);
  client?.close();
  if (!answer) return [];
  // A daemon that has just started, or has been stopped, is about to make its FIFOs.
  if (answer.outcome !== "declined" && !hasFifos(env)) await sleep(RENEWAL_MS);
  return [judge(answer, liveDaemon(path, env), env)];
}

function judge(answer: Answer, daemon: DaemonInfo | undefined, env: Env): Finding {
  // The hook's script expands `~` and resolves nothing else, so it finds the FIFOs only by the daemon's own spelling.
  if (daemon && expandHome(spelledStateDir(env), env) !== daemon.home) {
    return slower("the daemon spells the state directory differently", `set MUXBUS_HOME to ${daemon.home}`);
  }
  if (answer.outcome === "declined") return slower(answer.reason, RESTART);
  if (hasFifos(env)) return ok("relay", "the daemon answers hooks");
  return slower("the daemon has no FIFOs in ~/.cache/muxbus", `see the cause in ${busDir(env)}/daemon.log`);
}

function hasFifos(env: Env): boolean {
  const pointer = relayPointer(env);
  return Boolean(pointer && readTextIfPresent(pointer));
}

function slower(reason: string, remedy: string): Finding {
  return warn("relay", `a hook from here works, but takes longer, as ${reason}`, remedy);
}
