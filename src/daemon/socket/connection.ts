import { subscribe } from "../../agents/waits/events.ts";
import { subscribeParams } from "../../agents/api/params.ts";
import type { Registry } from "../../agents/registry/registry.ts";
import { BusError } from "../../platform/errors.ts";
import { ifInTime } from "../../platform/timers.ts";
import { MAX_LINE, tooLarge } from "../../platform/limits.ts";
import { receiveLines, TOO_LONG } from "../../client/lines.ts";
import { LineWriter, MAX_BACKLOG } from "./line_writer.ts";
import { parseRequest, type Request, wireError } from "../../client/protocol.ts";
import { isTooDeep, MAX_DEPTH } from "./nesting.ts";
import type { Client, DaemonContext } from "./client.ts";
import type { Method, Reply } from "./method.ts";
import { findMethod } from "./methods.ts";

// How long a dropped subscriber has to read the error that says why.
const FINAL_FLUSH_MS = 60_000;

type Lines = AsyncIterator<string | typeof TOO_LONG>;

/** Answers one client's requests in order, until it leaves. */
export async function serveConnection(connection: Deno.Conn, daemon: DaemonContext): Promise<void> {
  const writer = new LineWriter(connection);
  const lines: Lines = receiveLines(connection, MAX_LINE);
  try {
    for (let next = await lines.next(); !next.done; next = await lines.next()) {
      const refusal = refusalOf(next.value);
      const request = refusal ? undefined : parseRequest(next.value as string);
      const method = findMethod(request?.method);
      if (refusal) writer.send({ error: wireError(refusal) });
      else if (!request) writer.send({ error: { code: "bad_json" } });
      else if (!method) writer.send({ id: request.id, error: { code: "unknown_method" } });
      else if (method !== "events") {
        writer.send({ id: request.id, ...await answer(method, request.params, writer, daemon) });
      } else if (await stream(request, lines, writer, daemon)) return;
      await writer.flushed();
    }
  } finally {
    await ifInTime(writer.flushed(), FINAL_FLUSH_MS);
    writer.close();
  }
}

/** Why a line is not even parsed, if it is over a limit. */
function refusalOf(line: string | typeof TOO_LONG): BusError | undefined {
  if (line === TOO_LONG) return tooLarge("the line", MAX_LINE);
  return isTooDeep(line)
    ? new BusError("too_large", `the line nests over the limit of ${MAX_DEPTH} levels`)
    : undefined;
}

async function answer(method: Method, params: unknown, writer: LineWriter, daemon: DaemonContext): Promise<Reply> {
  const client: Client = {
    left: writer.broken,
    requirePresent: () => writer.probe().then(() => writer.broken.throwIfAborted()),
  };
  // A method that waits must not outlive its client.
  const probing = method.probeMs && setInterval(() => void writer.probe(), method.probeMs);
  try {
    return await method.call(daemon, params, client);
  } finally {
    clearInterval(probing);
  }
}

/** Sends events until the subscription ends. Returns false if it was refused, which leaves the connection usable. */
async function stream({ id, params }: Request, lines: Lines, writer: LineWriter, registry: Registry): Promise<boolean> {
  const ended = Promise.withResolvers<void>();
  let open = true;
  const fail = (error: unknown): void => {
    if (open) writer.send({ id, error: wireError(error) });
    open = false;
    ended.resolve();
  };
  try {
    const stop = await subscribe(registry, subscribeParams(params), {
      onStart: () => writer.send({ id, result: { type: "subscribed" } }),
      onEvent: (event) => {
        if (open) writer.send(event);
        if (!open || writer.backlog <= MAX_BACKLOG) return;
        writer.discard();
        fail(new BusError("too_slow", "over 8 MiB of events went unread", { hint: "subscribe again" }));
      },
      onError: fail,
    });
    await Promise.race([ended.promise, ignoreInput(lines)]);
    stop();
    return true;
  } catch (error) {
    fail(error);
    return false;
  }
}

async function ignoreInput(lines: Lines): Promise<void> {
  while (!(await lines.next()).done);
}
