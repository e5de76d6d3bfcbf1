import type { ListedAdapter } from "../panes/adapters.ts";
import { multiplexerFor } from "../panes/connect.ts";
import { currentPane, serverOf } from "../panes/current_pane.ts";
import { type Env, firstSet } from "../platform/env.ts";
import { statIfPresent } from "../platform/files.ts";
import { counted } from "../platform/text.ts";
import { isForbidden, SANDBOX_REMEDY } from "../platform/unix_socket.ts";
import { fail, type Finding, ok, warn } from "./finding.ts";

/** Whether a multiplexer is installed, recent enough and, if it runs, answering. */
export async function checkMultiplexer(adapter: ListedAdapter, env: Env): Promise<Finding> {
  const installation = await adapter.installation(env);
  if (installation?.status === "missing") return notInstalled(adapter, env);
  if (installation?.status === "outdated") return warn(adapter.name, installation.problem, installation.remedy);
  return await checkServer(adapter, env, installation ? `${installation.version}, ` : "");
}

function notInstalled({ name, variables }: ListedAdapter, env: Env): Finding {
  const inUse = currentPane(env)?.mux;
  if (inUse && inUse !== name) return ok(name, `not installed, and not needed in ${inUse}`);
  const finding = firstSet(env, ...variables.server) ? fail : warn;
  return finding(name, "it is not on PATH", `install ${name}; threads and leases work without it`);
}

async function checkServer(adapter: ListedAdapter, env: Env, prefix: string): Promise<Finding> {
  const server = serverOf(adapter, env);
  const { mux } = server;
  const inside = currentPane(env)?.mux === mux;
  if (!inside && !statIfPresent(server.socket)) return ok(mux, `${prefix}no server is running`);
  const answer = await multiplexerFor(server, env).snapshot();
  if (answer.status === "answered") {
    return ok(mux, `${prefix}${counted(answer.panes.length, "pane")} on ${server.socket}`);
  }
  if (answer.status === "stopped" && !inside) return ok(mux, `${prefix}no server is running`);
  const reason = answer.status === "stopped" ? "this shell's server has stopped" : answer.reason;
  return (inside ? fail : warn)(
    mux,
    reason,
    isForbidden(reason)
      ? SANDBOX_REMEDY
      : `check that ${mux} runs, is not suspended, and that ${server.socket} can be reached`,
  );
}
