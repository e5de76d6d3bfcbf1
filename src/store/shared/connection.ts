// Deno's own client cannot be used: it retries for ever, cannot be cancelled, and prints each failure on stderr.

import { BusError } from "../../platform/errors.ts";
import { commitTooLarge, Outage } from "../failures.ts";
import { type Body, post } from "./post.ts";
import { joinBytes, Message } from "./protobuf.ts";

const REQUEST_MS = 4000;
// The server sends an empty frame every 5 s.
const WATCH_SILENCE_MS = 15_000;
const VERSIONS = [2, 3];
const MAX_REDIRECTS = 5;
const RENEW_EARLY_MS = 5000;

interface Session {
  endpoint: string;
  headers: Record<string, string>;
}

/** Requests to a KV Connect server. Each is sent once and has a deadline. Nothing that the server says is repeated. */
export class Connection {
  readonly #url: string;
  readonly #token: string;
  #session: Promise<Session> | undefined;
  #renewAt = Infinity;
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
        hint: error.message.includes("unknownissuer")
          ? "set DENO_TLS_CA_STORE=system to trust this machine's authorities, or DENO_CERT to the issuer's PEM file"
          : "check MUXBUS_STORE, and that its server is running",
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
    this.forgetSession();
    throw new Outage("its session has ended", { unsent: true });
  }

  /** Makes the next request ask the server again for its endpoint and a token. */
  forgetSession(): void {
    this.#session = undefined;
    this.#renewAt = Infinity;
  }

  /** The refusal of a server that takes no writes. */
  readOnly(): BusError {
    return new BusError("store_read_only", `the store at ${this.#url} takes no writes`, {
      hint: "start its server without --read-only",
    });
  }

  #join(): Promise<Session> {
    if (Date.now() >= this.#renewAt) this.forgetSession();
    return this.#session ??= this.#handshake().catch((error: unknown) => {
      this.#session = undefined;
      throw error;
    });
  }

  async #handshake(): Promise<Session> {
    const { base, text } = await this.#greeting();
    try {
      const { version, databaseId, token, endpoints, expiresAt } = JSON.parse(text);
      if (!VERSIONS.includes(version)) throw this.#foreign("it speaks another version of the protocol");
      const { url } = endpoints.find((each: { consistency: string }) => each.consistency === "strong");
      const headers = new Headers({
        authorization: `Bearer ${token}`,
        "content-type": "application/x-protobuf",
        "x-denokv-version": version,
        "x-denokv-database-id": databaseId,
      });
      const endpoint = new URL(url, base).href.replace(/\/$/, "");
      this.#renewAt = Date.parse(expiresAt) - RENEW_EARLY_MS || Infinity;
      return { endpoint, headers: Object.fromEntries(headers) };
    } catch (error) {
      throw error instanceof BusError ? error : this.#foreign("its greeting is not understood");
    }
  }

  /** The server's greeting, and the address that gave it after any redirects. */
  async #greeting(): Promise<{ base: URL; text: string }> {
    for (let base = new URL(this.#url), redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const parts: Uint8Array[] = [];
      const refusal = await post(base.href, {
        headers: { authorization: `Bearer ${this.#token}`, "content-type": "application/json" },
        body: JSON.stringify({ supportedVersions: VERSIONS }),
        silenceMs: REQUEST_MS,
        onChunk: (chunk) => parts.push(chunk),
      });
      if (!refusal) return { base, text: new TextDecoder().decode(joinBytes(parts)) };
      if (isDenial(refusal.status)) {
        throw new BusError("store_denied", `the store at ${this.#url} refused the access token`, {
          hint: "set MUXBUS_STORE_TOKEN to the token that its server was started with",
        });
      }
      if (!refusal.location || !URL.canParse(refusal.location, base.href)) {
        throw this.#foreign(`HTTP ${refusal.status}`);
      }
      const next = new URL(refusal.location, base);
      if (next.hostname !== base.hostname || ![base.protocol, "https:"].includes(next.protocol)) {
        throw new BusError("bad_store", `${this.#url} redirects to another host, or away from https`, {
          hint: "the access token is not sent there: set MUXBUS_STORE to the server's new address",
        });
      }
      base = next;
    }
    throw this.#foreign(`over ${MAX_REDIRECTS} redirects`);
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
