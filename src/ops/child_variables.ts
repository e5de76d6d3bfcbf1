// A program that muxbus starts must reach the bus of whoever started it.
//
// | It starts                  | With the environment of | So it is given                                        |
// | -------------------------- | ----------------------- | ----------------------------------------------------- |
// | as a child (`run`, notify) | the caller              | what `--socket` names, and relative paths as absolute |
// | at a shell (`resume`)      | that shell              | every variable of the bus, empty if it is not set     |
// | in a new pane (`spawn`)    | the multiplexer         | the same, the caller's thread, and nobody's identity  |
//
// herdlet's own clients take an empty HERDLET_SOCKET for a path, so that one is emptied only where it would be inherited.
import type { PaneSetting } from "../agents/control/launch.ts";
import { defaultSocket, socketAddress } from "../client/address.ts";
import { PID_VARIABLES_BEFORE_PANE } from "../harnesses/variables.ts";
import { HOLDER_VARIABLES, THREAD_VARIABLES } from "../platform/caller_variables.ts";
import { firstSet, setting } from "../platform/env.ts";
import { HOME_VARIABLES, stateDir } from "../platform/state_dir.ts";
import type { Context } from "./context.ts";

type Variables = Record<string, string>;
type Bus = Pick<Context, "env" | "socket">;

/** What keeps a child of the caller on this bus, whichever directory it changes to. */
export function childVariables({ env, socket }: Bus): Variables {
  const home = firstSet(env, ...HOME_VARIABLES);
  const inherited = setting(env, "SOCKET", "HERDLET") ?? defaultSocket(env);
  return {
    ...(home && { [home.name]: stateDir(env) }),
    ...(socket.path !== inherited && { MUXBUS_SOCKET: socket.path, HERDLET_SOCKET: socket.path }),
  };
}

/** What puts a program on this bus, whichever bus its own environment names. The store's token is never among them. */
export function busVariables({ env, socket }: Bus): Variables {
  const named = socket.named ? socket.path : "";
  return {
    MUXBUS_HOME: stateDir(env),
    MUXBUS_STORE: setting(env, "STORE") ?? "",
    MUXBUS_HOST: setting(env, "HOST") ?? "",
    MUXBUS_SOCKET: named,
    ...(named && { HERDLET_SOCKET: named }),
  };
}

/** The variables that {@link busVariables} leaves out, and that would lead a program to another bus if it inherited them. */
export function unwantedVariables({ socket }: Bus): string[] {
  return socket.named ? [] : ["HERDLET_SOCKET"];
}

/** Those of {@link busVariables} in which this bus differs from the default one. */
export function chosenBusVariables(bus: Bus): Variables {
  const { HOME } = bus.env;
  const defaults: Variables = { MUXBUS_HOME: HOME ? stateDir({ HOME }) : "" };
  return Object.fromEntries(
    Object.entries(busVariables(bus)).filter(([name, value]) => value !== (defaults[name] ?? "")),
  );
}

/**
 * `variables` put the program of a new pane on this bus and the caller's thread, with no identity but what is added.
 * `env` is for the multiplexer: a server that it starts hands it to every later pane, so `--socket` stays out of it.
 */
export function newPaneSetting(context: Context): PaneSetting {
  const { env } = context.caller;
  const cleared = [...HOLDER_VARIABLES, ...PID_VARIABLES_BEFORE_PANE].map((name) => [name, ""]);
  const thread = THREAD_VARIABLES.flatMap((name) => firstSet(env, name) ?? []).map(({ name, value }) => [name, value]);
  return {
    variables: { ...Object.fromEntries([...cleared, ...thread]), ...busVariables(context) },
    unwanted: unwantedVariables(context),
    env: { ...env, ...childVariables({ env: context.env, socket: socketAddress(context.env) }) },
  };
}
