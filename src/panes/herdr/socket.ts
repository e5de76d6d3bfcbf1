import { BusError } from "../../platform/errors.ts";
import { withDeadline } from "../../platform/timers.ts";
import { closeQuietly, connectSocket, requireSocketAccess, writeAll } from "../../platform/unix_socket.ts";
import { HERDR_TIMEOUT_MS, herdrFailure } from "./command.ts";

/** Calls a method of herdr's socket and returns its result, where herdr's command line has no way to ask for it. */
export async function callHerdrSocket(
  socket: string,
  method: string,
  params: Record<string, string>,
): Promise<unknown> {
  const connection = await connectSocket(socket);
  if (!connection) {
    await requireSocketAccess(socket);
    throw herdrFailure(`no server answers at ${socket}`);
  }
  const exchange = async (): Promise<string> => {
    await writeAll(connection, new TextEncoder().encode(`${JSON.stringify({ id: "muxbus", method, params })}\n`));
    return await new Response(connection.readable).text();
  };
  try {
    const late = (): BusError => herdrFailure(`no answer within ${HERDR_TIMEOUT_MS / 1000}s`);
    const reply = await withDeadline(exchange().catch(() => ""), HERDR_TIMEOUT_MS, late);
    if (!/"result"\s*:/.test(reply)) throw herdrFailure(reply || "the connection was lost");
    return JSON.parse(reply).result;
  } finally {
    closeQuietly(connection);
  }
}
