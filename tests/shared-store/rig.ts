import { DENOKV } from "../../scripts/test_shared.ts";
import { socketAddress } from "../../src/client/address.ts";
import { openStore, type Store, type StoreOptions } from "../../src/store/store.ts";
import { e2e, type Process, Sandbox, until } from "../support/e2e.ts";
import { freePort } from "../store/free_port.ts";
import { Relay } from "./relay.ts";

export const TOKEN = "a-token-for-tests-only";

/** A real denokv on loopback, and two sandboxes that stand for two hosts. */
export class Site {
  readonly port = freePort();
  readonly url = `http://127.0.0.1:${this.port}`;
  #server: Process | undefined;
  #opened: { close(): void }[] = [];

  constructor(readonly north: Sandbox, readonly south: Sandbox) {
    const shared = { MUXBUS_STORE: this.url };
    Object.assign(north.env, shared, { MUXBUS_HOST: "north", MUXBUS_STORE_TOKEN: TOKEN });
    Object.assign(south.env, shared, { MUXBUS_HOST: "south", DENO_KV_ACCESS_TOKEN: TOKEN });
  }

  async start(): Promise<void> {
    const args = ["--sqlite-path", `${this.north.root}/server.db`, "serve", "--addr", `127.0.0.1:${this.port}`];
    this.#server = this.north.start([DENOKV, ...args], { env: { DENO_KV_ACCESS_TOKEN: TOKEN } });
    await until(async () => {
      (await Deno.connect({ hostname: "127.0.0.1", port: this.port })).close();
      return true;
    }, () => `${this.#server}`);
  }

  async crash(): Promise<void> {
    this.#server!.kill("SIGKILL");
    await this.#server!.closed;
  }

  /** Puts a relay between a host and the server. */
  relay(host: Sandbox): Relay {
    const relay = this.keep(new Relay(this.port));
    host.env.MUXBUS_STORE = relay.url;
    return relay;
  }

  store(host: Sandbox, options?: StoreOptions): Store {
    return this.keep(openStore(host.env, options));
  }

  /** Closes it when the test ends. */
  keep<T extends { close(): void }>(resource: T): T {
    this.#opened.push(resource);
    return resource;
  }

  close(): void {
    for (const each of this.#opened) each.close();
  }
}

/** Registers a test with a server and two hosts of its own. */
export function shared(name: string, body: (site: Site) => Promise<void>): void {
  e2e(name, async (north) => {
    const site = new Site(north, await Sandbox.create());
    try {
      await site.start();
      await body(site);
    } finally {
      site.close();
      await site.south.dispose();
    }
  });
}

/** The pid of the host's daemon, once it runs. */
export function daemonOf(host: Sandbox, env = host.env): Promise<number> {
  return until(() => host.daemonPid(socketAddress(env).path), "a daemon");
}

/** The bodies of the messages in the global thread. */
export async function bodies(host: Sandbox): Promise<string[]> {
  const log = await host.json<{ Body: string }[]>(["thread", "log", "--json", "--limit", "200"]);
  return log.map(({ Body }) => Body);
}
