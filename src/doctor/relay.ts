import type { Address } from "../client/address.ts";
import { Client } from "../client/client.ts";
import { type Answer, RELAY_FORMAT, RELAYED_VARIABLES, type RelayedCall, relayPointer } from "../client/relay.ts";
import { DEFAULT_HARNESS } from "../harnesses/harnesses.ts";
import { readTextIfPresent } from "../platform/files.ts";
import type { Caller } from "../platform/process/caller.ts";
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
  const slower = "a hook from here works, but takes longer";
  if (answer.outcome === "declined") return [warn("relay", `${slower}, as ${answer.reason}`, RESTART)];
  const pointer = relayPointer(env);
  const hasFifos = (): boolean => Boolean(pointer && readTextIfPresent(pointer));
  // A daemon that has just started, or has been stopped, is about to make them.
  if (!hasFifos()) await sleep(RENEWAL_MS);
  return [
    hasFifos() ? ok("relay", "the daemon answers hooks") : warn(
      "relay",
      `${slower}, as the daemon has no FIFOs in ~/.cache/muxbus`,
      `see the cause in ${busDir(env)}/daemon.log`,
    ),
  ];
}
