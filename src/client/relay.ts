// What the daemon and the hooks that `setup` installs must agree on. docs/protocol.md describes the exchange.
import { HARNESSES } from "../harnesses/harnesses.ts";
import { MULTIPLEXERS } from "../panes/adapters.ts";
import { CALLER_VARIABLES } from "../platform/caller_variables.ts";
import { SECOND } from "../platform/duration.ts";
import type { Env } from "../platform/env.ts";
import { fingerprint } from "../platform/fingerprint.ts";
import { HOME_VARIABLES, stateDir } from "../platform/state_dir.ts";

/** How many hooks can wait for the daemon at once. */
export const RELAY_SLOTS: number = 64;

/** How long a hook waits for the daemon. bash 3.2 takes whole seconds only. */
export const RELAY_WAIT_MS: number = 2 * SECOND;

/** These steer git and the clock, which are the daemon's own, so it answers only a caller that has them as it does. */
export const SHARED_VARIABLES: readonly string[] = [
  "HOME",
  "XDG_CONFIG_HOME",
  "TZ",
  "GIT_CONFIG_GLOBAL",
  "GIT_CONFIG_SYSTEM",
  "GIT_CONFIG_NOSYSTEM",
];

/** The caller's variables that a hook sends along. The rest may hold secrets, and the daemon's own stand in for them. */
export const RELAYED_VARIABLES: readonly string[] = [
  ...new Set([
    ...SHARED_VARIABLES,
    ...HOME_VARIABLES,
    ...CALLER_VARIABLES,
    ...["STORE", "HOST", "DEBUG"].map((suffix) => `MUXBUS_${suffix}`),
    ...["SOCKET", "SKIP", "MAX_AGE"].flatMap((suffix) => [`MUXBUS_${suffix}`, `HERDLET_${suffix}`]),
    "TMPDIR",
    ...MULTIPLEXERS.flatMap(({ variables }) => [...variables.server, ...variables.personal, ...variables.other]),
    ...HARNESSES.flatMap(({ variables: { pid, session, marks }, backgroundHost, setup }) => [
      ...pid,
      ...session,
      ...marks,
      ...backgroundHost?.variables ?? [],
      setup.directory.variable,
    ]),
  ]),
];

/** Names the layout of a request, and its variables. The daemon declines the hooks of a release that has another. */
export const RELAY_FORMAT: string = `1.${fingerprint(RELAYED_VARIABLES.toSorted().join(" ")).toString(36)}`;

/** A hook call that was handed to the daemon. */
export interface RelayedCall {
  format: string;
  /** The coding agent's kind. */
  agent: string;
  ticket: string;
  /** When the caller began to wait, in epoch milliseconds. */
  sent: number;
  /** The hook's shell, or with `inProgram` the coding agent itself. */
  pid: number;
  inProgram?: boolean;
  cwd: string;
  env: Env;
  input: string;
}

/** What came of it. `muxbus hook` takes a call that is `declined` from the start, and one `unfinished` by its ticket. */
export type Answer = { outcome: "answered"; reply?: unknown } | { outcome: "declined"; reason: string } | {
  outcome: "unfinished";
};

/** The file that names the daemon's FIFOs. It is not in the state directory, which agents' sandboxes may write. */
export function relayPointer(env: Env): string | undefined {
  return env.HOME && `${env.HOME}/.cache/muxbus${stateDir(env)}/relay`;
}
