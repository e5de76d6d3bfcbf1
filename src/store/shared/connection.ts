// Deno's own client cannot be used: it retries for ever, cannot be cancelled, and prints each failure on stderr.

import { BusError } from "../../platform/errors.ts";
import { after } from "../../platform/timers.ts";
import { commitTooLarge, Outage } from "../failures.ts";
import { joinBytes, Message } from "./protobuf.ts";

const REQUEST_MS = 4000;
// The server sends an empty frame every 5 s.
const WATCH_SILENCE_MS = 15_000;
const VERSIONS = [2, 3];
const CAUSES =
  /connection refused|failed to lookup address|dns error|no route to host|network is unreachable|invalid peer certificate(: \w+)?/i;

interface Session {
  endpoint: string;
  headers: Record<string, string>;
}

type Body = Uint8Array<ArrayBuffer> | string;

/** Requests to a KV Connect server. Each is sent once and has a deadline. Nothing that the server says is repeated. */
export class Connection {
  readonly #url: string;
  readonly #token: string;
  #session: Promise<Session> | undefined;
  #reached = false;

  constructor(url: string, token: string) {
    this.#url = url;
    this.#token = token;
  }

  /** Makes sure of the server. One that has never answered is an error; one that has is only in an {@link Outage}. */
  async open(): Promise<void> {
    try {
      await this.#join();
      this.#reached = true;
    } catch (error) {
      if (this.#reached || !(error instanceof Outage)) throw error;
      throw new BusError("store_unreachable", `cannot reach the store at ${this.#url} (${error.message})`, {
        hint: "check MUXBUS_STORE, and that its server is running",
      });
    }
  }

  /** Sends one request and returns the reply. */
  async call(method: "snapshot_read" | "atomic_write", request: Body): Promise<Message> {
    const parts: Uint8Array[] = [];
    await this.#send(method, request, REQUEST_MS, (chunk) => parts.push(chunk));
    return new Message(joinBytes(parts));
  }

  /** Passes on the messages of a watch until it breaks or `signal` aborts. */
  async watch(request: Body, onMessage: (message: Message) => void, signal: AbortSignal): Promise<void> {
    let unread = new Uint8Array();
    await this.#send("watch", request, WATCH_SILENCE_MS, (chunk) => {
      unread = joinBytes([unread, chunk]);
      while (unread.length >= 4) {
        const end = 4 + new DataView(unread.buffer).getUint32(0, true);
        if (unread.length < end) break;
        if (end > 4) onMessage(new Message(unread.subarray(4, end)));
        unread = unread.slice(end);
      }
    }, signal);
  }

  async #send(
    method: string,
    body: Body,
    silenceMs: number,
    onChunk: (chunk: Uint8Array) => void,
    signal?: AbortSignal,
  ): Promise<void> {
    const { endpoint, headers } = await this.#join();
    const refusal = await post(`${endpoint}/${method}`, { headers, body, silenceMs, onChunk, signal });
    if (!refusal) return;
    if (refusal.status === 413 || /too large|too many|size limit/i.test(refusal.text)) throw commitTooLarge();
    if (/read.only/i.test(refusal.text)) throw this.readOnly();
    if (!isDenial(refusal.status)) throw this.#foreign(`HTTP ${refusal.status}`);
    // The session's own token may have run out. If ours is no longer good, joining again says so.
    this.#session = undefined;
    throw new Outage("its session has ended", { unsent: true });
  }

  /** The refusal of a server that takes no writes. */
  readOnly(): BusError {
    return new BusError("store_read_only", `the store at ${this.#url} takes no writes`, {
      hint: "start its server without --read-only",
    });
  }

  #join(): Promise<Session> {
    return this.#session ??= this.#handshake().catch((error: unknown) => {
      this.#session = undefined;
      throw error;
    });
  }

  async #handshake(): Promise<Session> {
    const parts: Uint8Array[] = [];
    const refusal = await post(this.#url, {
      headers: { authorization: `Bearer ${this.#token}`, "content-type": "application/json" },
      body: JSON.stringify({ supportedVersions: VERSIONS }),
      silenceMs: REQUEST_MS,
      onChunk: (chunk) => parts.push(chunk),
    });
    if (refusal && isDenial(refusal.status)) {
      throw new BusError("store_denied", `the store at ${this.#url} refused the access token`, {
        hint: "set MUXBUS_STORE_TOKEN to the token that its server was started with",
      });
    }
    if (refusal) throw this.#foreign(`HTTP ${refusal.status}`);
    try {
      const { version, databaseId, token, endpoints } = JSON.parse(new TextDecoder().decode(joinBytes(parts)));
      const { url } = endpoints.find((each: { consistency: string }) => each.consistency === "strong");
      const headers = new Headers({
        authorization: `Bearer ${token}`,
        "content-type": "application/x-protobuf",
        "x-denokv-version": version,
        "x-denokv-database-id": databaseId,
      });
      return { endpoint: new URL(url, this.#url).href.replace(/\/$/, ""), headers: Object.fromEntries(headers) };
    } catch {
      throw this.#foreign("its greeting is not understood");
    }
  }

  #foreign(cause: string): BusError {
    return new BusError("bad_store", `${this.#url} does not answer as a KV Connect server (${cause})`, {
      hint: "check MUXBUS_STORE",
    });
  }
}

function isDenial(status: number): boolean {
  return status === 401 || status === 403;
}

interface Post {
  headers: Record<string, string>;
  body: Body;
  /** How long the server may say nothing. */
  silenceMs: number;
  onChunk(chunk: Uint8Array): void;
  signal?: AbortSignal;
}

/** Returns the server's refusal, if it refused. Every other failure is an {@link Outage}. */
async function post(
  url: string,
  { headers, body, silenceMs, onChunk, signal }: Post,
): Promise<{ status: number; text: string } | undefined> {
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  let disarm = after(silenceMs, abort);
  signal?.addEventListener("abort", abort);
  try {
    signal?.throwIfAborted();
    const response = await fetch(url, { method: "POST", headers, body, redirect: "manual", signal: stop.signal });
    if (!response.ok) {
      const { status } = response;
      const text = await response.text();
      if (status >= 500 || status === 408 || status === 429) throw new Outage(`HTTP ${status}`);
      return { status, text };
    }
    for await (const chunk of response.body ?? []) {
      disarm();
      disarm = after(silenceMs, abort);
      onChunk(chunk);
    }
    return undefined;
  } catch (error) {
    if (error instanceof Outage) throw error;
    const cause = CAUSES.exec(`${error} ${(error as Error | undefined)?.cause}`)?.[0].toLowerCase();
    throw new Outage(cause ?? (stop.signal.aborted ? "no answer" : "the connection failed"), { unsent: !!cause });
  } finally {
    disarm();
    signal?.removeEventListener("abort", abort);
  }
}
