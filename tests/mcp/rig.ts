import { openRegistry } from "../../src/agents/registry/registry.ts";
import { callTool } from "../../src/mcp/call.ts";
import { clientOf } from "../../src/mcp/client.ts";
import { Session } from "../../src/mcp/session.ts";
import { TOOLS } from "../../src/mcp/tools.ts";
import type { Context } from "../../src/ops/context.ts";
import type { Store } from "../../src/store/store.ts";
import type { World } from "../support/store.ts";

/** The context of a caller with these variables, and no process but this one. No daemon can start on its socket. */
export function contextOf(store: Store, world: World, variables = {}): Context {
  const env = { ...world.env, ...variables };
  const caller = { env, cwd: world.env.HOME, pid: Deno.pid, processes: () => [], signal: new AbortController().signal };
  const socket = { path: `${world.dir}/absent/bus.sock`, named: false };
  return { ...openRegistry(store, env), caller, socket, warn() {} };
}

/** A session in this process. A call gives the text of its result. */
export function sessionOf(context: Context, name = "editor", meta = {}) {
  const session = new Session(context);
  const call = async (tool: string, args = {}, signal = context.caller.signal): Promise<string> => {
    const { content } = await callTool(session, TOOLS[tool]!, { client: clientOf({ name }, meta), args, signal });
    return content[0].text;
  };
  return { call, leave: () => session.leave() };
}
