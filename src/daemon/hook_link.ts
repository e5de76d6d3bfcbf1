import type { DaemonLink } from "../hook/daemon_link.ts";
import type { Env } from "../platform/env.ts";
import { busDir } from "../store/state_dir.ts";
import { socketAddress } from "../client/address.ts";
import { ensureDaemon } from "../client/autostart.ts";
import { liveDaemon } from "../client/daemon_info.ts";

/** The daemon as a hook needs it. */
export function linkToDaemon(env: Env, socketFlag: string | undefined): DaemonLink {
  return {
    ensure: () => ensureDaemon(socketAddress(env, socketFlag).path, env),
    async elsewhere(): ReturnType<DaemonLink["elsewhere"]> {
      const { path, named } = socketAddress(env, socketFlag);
      if (!named || liveDaemon(path, env)?.home === busDir(env)) return undefined;
      const client = await (await import("../client/client.ts")).Client.connect(path);
      return client && ((report) => client.request("agent.report", report));
    },
  };
}
