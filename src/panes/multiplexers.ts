import type { Env } from "../platform/env.ts";
import { hostName } from "../platform/host.ts";
import type { MuxName } from "./adapters.ts";
import { Herdr } from "./herdr/herdr.ts";
import type { Multiplexer } from "./multiplexer.ts";
import type { ServerRef } from "./pane.ts";
import { Tmux } from "./tmux/tmux.ts";
import { unreachable } from "./unreachable.ts";

const MULTIPLEXERS: Partial<Record<MuxName, (server: ServerRef, env: Env) => Multiplexer>> = {
  tmux: (server, env) => new Tmux(server, env),
  herdr: (server, env) => new Herdr(server, env),
};

/** The server that `ref` names. One on another host is never asked: its socket's path means nothing here. */
export function multiplexerFor(ref: ServerRef, env: Env): Multiplexer {
  const { host, mux, socket } = ref;
  if (host !== hostName(env)) return unreachable(`it is on the host ${host}`, `run the command on ${host}`);
  return MULTIPLEXERS[mux]?.({ host, mux, socket }, env) ??
    unreachable(`this muxbus does not know the multiplexer ${mux}`, "upgrade muxbus");
}
