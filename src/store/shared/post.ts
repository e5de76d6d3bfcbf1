import { withoutVariables } from "../../platform/process/own.ts";
import { after } from "../../platform/timers.ts";
import { Outage } from "../failures.ts";

const CAUSES =
  /connection refused|failed to lookup address|dns error|no route to host|network is unreachable|invalid peer certificate(: \w+)?/i;
const LOOPBACK = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/;
const PROXY_VARIABLES = ["http_proxy", "https_proxy", "all_proxy"].flatMap((name) => [name, name.toUpperCase()]);

/** What a request carries. */
export type Body = Uint8Array<ArrayBuffer> | string;

/** A reply that is no success. */
export interface Refusal {
  status: number;
  text: string;
  /** Where a redirect leads, as the server spelled it. */
  location?: string;
}

/** One request. */
export interface Post {
  headers: Record<string, string>;
  body: Body;
  /** How long the server may say nothing. */
  silenceMs: number;
  onChunk(chunk: Uint8Array): void;
  signal?: AbortSignal;
}

/** Returns the server's refusal, if it refused. Every other failure is an {@link Outage}. */
export async function post(
  url: string,
  { headers, body, silenceMs, onChunk, signal }: Post,
): Promise<Refusal | undefined> {
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  let disarm = after(silenceMs, abort);
  signal?.addEventListener("abort", abort);
  try {
    signal?.throwIfAborted();
    const client = LOOPBACK.test(new URL(url).hostname) ? await clientWithoutProxy() : undefined;
    const response = await fetch(url, {
      method: "POST",
      headers,
      body,
      redirect: "manual",
      signal: stop.signal,
      client,
    });
    if (!response.ok) {
      const { status } = response;
      const text = await response.text();
      if (status >= 500 || status === 408 || status === 429) throw new Outage(`HTTP ${status}`);
      return { status, text, location: status < 400 ? response.headers.get("location") ?? undefined : undefined };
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

let direct: Promise<Deno.HttpClient> | undefined;

/** A proxy cannot reach this machine's loopback, and would only be given the token. */
function clientWithoutProxy(): Promise<Deno.HttpClient> {
  return direct ??= withoutVariables(PROXY_VARIABLES, () => Promise.resolve(Deno.createHttpClient({})));
}
