import type { Results } from "../agents/api/methods.ts";
import type { Address } from "../client/address.ts";
import { untilStarted } from "../client/autostart.ts";
import { Client } from "../client/client.ts";
import { hasOwnStore, isOutdated, liveDaemon } from "../client/daemon_info.ts";
import type { Env } from "../platform/env.ts";
import { requireSocketAccess } from "../platform/unix_socket.ts";
import { VERSION } from "../platform/version.ts";
import { fail, type Finding, ok, warn } from "./finding.ts";

/** How long a check waits for the daemon. */
export const ANSWER_MS: number = 3000;

/** How to get a fresh daemon. */
export const RESTART: string = "run `muxbus serve --stop`; the next report or hook starts a new one";

/** Whether a daemon answers, and is of this release and this store. */
export async function checkDaemon({ path }: Address, env: Env): Promise<Finding> {
  await untilStarted(path);
  const [daemonInfo, client] = [liveDaemon(path, env), await Client.connect(path)];
  if (!client) await requireSocketAccess(path);
  if (!client && !daemonInfo) return ok("daemon", "not running; it starts when it is needed");
  const pong = await client?.request<Results["ping"]>("ping", {}, ANSWER_MS).catch(() => undefined);
  const who = daemonInfo ? `pid ${daemonInfo.process.pid}` : "a process that cannot be seen from here";
  if (!pong) return fail("daemon", `${who} does not answer on ${path}`, RESTART);
  if (!hasOwnStore(daemonInfo, env)) {
    return warn(
      "daemon",
      `${who} serves ${path} from another store, so agents and threads are on two buses`,
      "unless that is meant, as in a container, stop it or unset MUXBUS_SOCKET and HERDLET_SOCKET",
    );
  }
  if (pong.version === VERSION) return ok("daemon", `${pong.version}, ${who}, on ${path}`);
  const remedy = isOutdated(pong.version) ? RESTART : "upgrade this muxbus";
  return warn("daemon", `it is version ${pong.version}, and this is ${VERSION}`, remedy);
}
