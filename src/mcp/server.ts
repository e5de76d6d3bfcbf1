import type { Context } from "../ops/context.ts";
import { describeError } from "../platform/errors.ts";
import { probeProcess, type ProcessRef } from "../platform/process/processes.ts";
import { collapse, firstChars } from "../platform/text.ts";
import { sleep } from "../platform/timers.ts";
import { VERSION } from "../platform/version.ts";
import { callTool } from "./call.ts";
import { type Client, clientOf } from "./client.ts";
import { CLIENT_INFO_META_KEY, connect, ProtocolError, ProtocolErrorCode, Server, type ServerContext } from "./sdk.ts";
import { Session } from "./session.ts";
import { listingOf } from "./tool.ts";
import { INSTRUCTIONS, TOOLS } from "./tools.ts";

const MAX_MESSAGE = 10 * 1024 * 1024;
const MAX_CAUSE_CHARS = 200;
const CLIENT_CHECK_MS = 5000;

/** Serves the tools on standard input and output, until the client leaves or the caller's signal aborts. */
export async function serveMcp(context: Context): Promise<void> {
  const session = new Session(context);
  const ending = new AbortController();
  const signal = AbortSignal.any([context.caller.signal, ending.signal]);
  const requests = new Set<Promise<unknown>>();
  const tracked = <T>(work: Promise<T>): Promise<T> => {
    requests.add(work);
    return work.finally(() => requests.delete(work));
  };
  const warn = (error: unknown): void => context.warn(describeError(error));
  const onBadMessage = ({ message }: Error): void =>
    context.warn(`cannot use a message of the client: ${firstChars(collapse(message), MAX_CAUSE_CHARS)}`);
  const connection = connect(() => makeServer({ session, signal, tracked, warn }), MAX_MESSAGE, onBadMessage);
  await Promise.race([connection.closed, untilExit(context, session.clientProcess, signal)]);
  ending.abort(new Error("the MCP server is ending"));
  await Promise.allSettled(requests);
  await connection.close();
  await session.leave();
}

/** What the handlers of one connection share. */
interface Serving {
  session: Session;
  /** Aborts when the connection ends. */
  signal: AbortSignal;
  /** Keeps the session from ending before `work` has. */
  tracked<T>(work: Promise<T>): Promise<T>;
  warn(error: unknown): void;
}

function makeServer({ session, signal, tracked, warn }: Serving): Server {
  const server = new Server({ name: "muxbus", version: VERSION }, {
    capabilities: { tools: {} },
    instructions: INSTRUCTIONS,
  });
  const clientIn = (request?: ServerContext["mcpReq"]): Client => {
    const envelope: Record<string, unknown> = request?.envelope ?? {};
    return clientOf(envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion(), request?._meta);
  };
  // A coding agent may have hooks, which have reported for it by its first tool call but not always by now.
  const arrive = async (client: Client): Promise<void> => {
    if (!client.harness && !signal.aborted) await tracked(session.join(client)).catch(warn);
  };
  server.oninitialized = (): void => void arrive(clientIn());
  server.setRequestHandler("tools/list", async (_, { mcpReq }) => {
    await arrive(clientIn(mcpReq));
    return { tools: Object.entries(TOOLS).map(([name, tool]) => listingOf(name, tool)) };
  });
  server.setRequestHandler("tools/call", ({ params: { name, arguments: args = {} } }, { mcpReq }) => {
    const tool = Object.hasOwn(TOOLS, name) ? TOOLS[name] : undefined;
    if (!tool) {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `there is no tool ${firstChars(name, MAX_CAUSE_CHARS)}`);
    }
    signal.throwIfAborted();
    const request = { client: clientIn(mcpReq), args, signal: AbortSignal.any([signal, mcpReq.signal]) };
    return tracked(callTool(session, tool, request));
  });
  return server;
}

// A killed client's end of the pipe stays open for as long as one of its other children has it.
async function untilExit({ env }: Context, client: ProcessRef | undefined, signal: AbortSignal): Promise<void> {
  do await sleep(CLIENT_CHECK_MS, signal); while (!signal.aborted && !(client && probeProcess(client, env) === "dead"));
}
