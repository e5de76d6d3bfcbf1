import assert from "node:assert/strict";
import { openRegistry } from "../../../src/agents/registry/registry.ts";
import { socketAddress } from "../../../src/client/address.ts";
import { RELAY_FORMAT, relayPointer } from "../../../src/client/relay.ts";
import { callerOf } from "../../../src/daemon/relay/caller.ts";
import { Fifos } from "../../../src/daemon/relay/fifos.ts";
import { runRelay } from "../../../src/daemon/relay/relay.ts";
import type { Env } from "../../../src/platform/env.ts";
import type { Store } from "../../../src/store/store.ts";
import { withStore } from "../../support/store.ts";
import { until } from "../../support/until.ts";

const PATH = Deno.env.get("PATH");
const daemonOf = (store: Store, env: Env) => ({ ...openRegistry(store, env), socket: socketAddress(env) });

Deno.test("a daemon that cannot write the pointer, as on a full disk, keeps no FIFOs for its tries", () =>
  withStore(async (store, { env }) => {
    const pointer = relayPointer(env)!;
    const folder = pointer.replace(/\/relay$/, "");
    Deno.mkdirSync(folder, { recursive: true });
    Deno.symlinkSync("missing/relay", pointer);
    const [stop, lines] = [new AbortController(), [] as string[]];
    const options = { log: (line: string) => void lines.push(line), isWanted: () => true, signal: stop.signal };
    const running = runRelay(daemonOf(store, { ...env, PATH }), options);
    await until(() => lines.length > 0, "the failure");
    stop.abort();
    await running;
    assert.match(lines[0]!, /^hooks cannot reach the daemon/);
    assert.deepEqual([...Deno.readDirSync(folder)].map(({ name }) => name), ["relay"]);
  }));

Deno.test("FIFOs are out of order once a cleaner has removed their empty folder of requests", () =>
  withStore(async (_store, { env }) => {
    const handlers = { answer: () => assert.fail("a call"), onLate: () => {} };
    const fifos = await Fifos.open(`${env.HOME}/fifos`, { PATH }, handlers);
    try {
      assert.equal(fifos.isOutOfOrder(), false);
      Deno.removeSync(`${fifos.directory}/requests`);
      assert.equal(fifos.isOutOfOrder(), true);
    } finally {
      fifos.close();
    }
  }));

Deno.test("a daemon leaves the hooks from a pane to muxbus hook until it has that multiplexer on its PATH", () =>
  withStore((store, { env }) => {
    const daemon = daemonOf(store, { ...env, PATH: env.HOME });
    const call = { format: RELAY_FORMAT, agent: "claude", ticket: "t", sent: 0, pid: Deno.pid, cwd: ".", input: "" };
    const from = (pane: Env) => callerOf(daemon, { ...call, env: { ...env, ...pane } }, new AbortController().signal);
    const pane = { TMUX: "/none/tmux,1,0", TMUX_PANE: "%1" };
    assert.deepEqual([typeof from({}), from(pane)], ["object", "the daemon has no tmux on its PATH"]);
    Deno.writeTextFileSync(`${env.HOME}/tmux`, "", { mode: 0o755 });
    assert.equal(typeof from(pane), "object");
  }));
