import type { Results } from "../../agents/api/methods.ts";
import { untilStarted } from "../../client/autostart.ts";
import { Client } from "../../client/client.ts";
import { BusError } from "../../platform/errors.ts";
import { requireSocketAccess } from "../../platform/unix_socket.ts";
import type { Context } from "../context.ts";

const ANSWER_MS = 5000;

/** Asks the bus's daemon for its version, and starts none. Throws `no_daemon`, `daemon_silent` or `sandboxed`. */
export async function ping({ socket: { path } }: Pick<Context, "socket">): Promise<Results["ping"]> {
  await untilStarted(path);
  const client = await Client.connect(path);
  if (!client) {
    await requireSocketAccess(path);
    throw new BusError("no_daemon", `no daemon is running on ${path}`, { hint: "start one with `muxbus serve`" });
  }
  return await client.request<Results["ping"]>("ping", {}, ANSWER_MS).finally(() => client.close());
}
