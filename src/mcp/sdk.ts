// The only file that imports the MCP SDK. The build bundles it as one piece, so the SDK's entry points share their code.
import { Buffer } from "node:buffer";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import type { Server } from "@modelcontextprotocol/server";

export { CLIENT_INFO_META_KEY, ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
export type { CallToolResult, ServerContext, Tool as ToolListing } from "@modelcontextprotocol/server";

/** A client on standard input and output. */
export interface Connection {
  /** Resolves once either side has closed it. */
  closed: Promise<void>;
  close(): Promise<void>;
}

/** Serves one client, in whichever revision of the protocol it speaks. */
export function connect(makeServer: () => Server, maxBytes: number, onerror: (error: Error) => void): Connection {
  // Deno 1 has no such global, and without it the SDK reads nothing.
  Object.assign(globalThis, { Buffer });
  const transport = new StdioServerTransport(undefined, undefined, { maxBufferSize: maxBytes });
  const { close } = serveStdio(makeServer, { transport, onerror });
  const closed = new Promise<void>((resolve) => {
    const { onclose } = transport;
    transport.onclose = (): void => {
      onclose?.();
      resolve();
    };
  });
  return { closed, close };
}
