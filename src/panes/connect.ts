import { identifiesAgent } from "../harnesses/variables.ts";
import type { Env } from "../platform/env.ts";
import { BusError } from "../platform/errors.ts";
import { machineName } from "../platform/machine/name.ts";
import { adapterOf, MULTIPLEXERS } from "./adapters.ts";
import type { Multiplexer } from "./multiplexer.ts";
import type { ServerRef } from "./pane.ts";

// All of the bus's variables but those that say which bus it is.
const PERSONAL_SETTING = /^(MUXBUS|BERMUDA|HERDLET)_(?!(HOME|STATE_DIR|STORE|STORE_TOKEN|NOTIFY|SOCKET|HOST)$)/;

/** The server that `ref` names. One on another machine is never asked: its socket's path means nothing here. */
export function multiplexerFor(ref: ServerRef, env: Env): Multiplexer {
  const { host, mux, socket } = ref;
  if (host !== machineName(env)) return unreachable(`it is on the host ${host}`, `run the command on ${host}`);
  return adapterOf(ref)?.connect({ host, mux, socket }, env, newServerEnv(env)) ??
    unreachable(`this muxbus does not know the multiplexer ${mux}`, "upgrade muxbus");
}

// A new server hands its starter's environment to every pane it will ever have, so who and where the starter is stays out.
function newServerEnv(env: Env): Env {
  const isPersonal = (name: string): boolean =>
    PERSONAL_SETTING.test(name) || identifiesAgent(name) ||
    MULTIPLEXERS.some(({ variables }) => variables.all.test(name));
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isPersonal(name)));
}

function unreachable(reason: string, hint: string): Multiplexer {
  const refuse = (): Promise<never> =>
    Promise.reject(new BusError("unreachable", `cannot reach the pane: ${reason}`, { hint }));
  return {
    snapshot: () => Promise.resolve({ status: "unreachable", reason }),
    capture: refuse,
    captureScreens: refuse,
    paste: refuse,
    press: refuse,
    focus: refuse,
    open: refuse,
    closePane: refuse,
    closeWorkspace: refuse,
    setLabel: refuse,
  };
}
