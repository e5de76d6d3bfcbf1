import { type Env, firstSet, setting } from "../platform/env.ts";
import { BusError } from "../platform/errors.ts";
import { fingerprint } from "../platform/fingerprint.ts";
import { stateDir } from "../platform/state_dir.ts";

/** The address of the KV Connect server that `MUXBUS_STORE` names, if it is set. It holds no secret. */
export function storeUrl(env: Env): string | undefined {
  const text = setting(env, "STORE");
  if (text === undefined) return undefined;
  // A refused value is not repeated, since it may hold a secret.
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url) {
    throw new BusError("bad_store", "MUXBUS_STORE is not an http:// or https:// URL", {
      hint: "set it to the address of a denokv server, or unset it to use this machine's own store",
    });
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new BusError("bad_store", "MUXBUS_STORE may not hold a user, a password, a query or a fragment", {
      hint: "put the access token in MUXBUS_STORE_TOKEN",
    });
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}

/** The server's access token. */
export function storeToken(env: Env): string {
  const token = firstSet(env, "MUXBUS_STORE_TOKEN", "DENO_KV_ACCESS_TOKEN");
  const hint = "set MUXBUS_STORE_TOKEN to the server's access token";
  if (!token) throw new BusError("no_store_token", "MUXBUS_STORE is set, but no access token is", { hint });
  if (/^[ -~]+$/.test(token.value)) return token.value;
  throw new BusError("no_store_token", `${token.name} holds characters that a token cannot have`, { hint });
}

/** Where the bus's daemon keeps its socket, locks and log. Each server has its own, inside the state directory. */
export function busDir(env: Env): string {
  const url = storeUrl(env);
  if (url === undefined) return stateDir(env);
  // Short, because a socket's path is limited to about 100 bytes.
  return `${stateDir(env)}/kv-${fingerprint(url).toString(36)}`;
}
