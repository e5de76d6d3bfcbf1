import assert from "node:assert/strict";
import { join } from "node:path";
import { isAlive, type Sandbox, until } from "../support/e2e.ts";
import {
  check,
  GATE,
  holding,
  holds,
  lines,
  open,
  sideBySide,
  slay,
  stateOf,
  successor,
  thread,
} from "./leases_rig.ts";

const RENEWED = "--as ada --ttl 2s --renew";

/** Keeps every writer waiting, as a slow or suspended one does, until the file is closed. */
async function blockWriters(bus: Sandbox): Promise<Deno.FsFile> {
  const file = await Deno.open(join(bus.state, "store.lock"));
  await file.lock(true);
  return file;
}

/** Stops a wrapper between two of its writes. */
async function suspend(bus: Sandbox, pid: number) {
  using _lock = await blockWriters(bus);
  Deno.kill(pid, "SIGSTOP");
  await until(async () => (await bus.sh(stateOf(pid))).stdout.startsWith("T"), "the stop");
}

Deno.test("a renewed lease lasts as long as its command, and one that is lost stops it", () =>
  sideBySide({
    async "a 10 s command under a 2 s lease is never overlapped"(bus) {
      const { wrapper, command } = await holding(bus, RENEWED, `sleep 10; ${GATE}; exit 3`);
      const next = await successor(bus, command);
      open(bus);
      assert.equal((await wrapper.closed).code, 3, `${wrapper}`);
      assert.equal((await next.closed).stdout, "alone\n");
    },

    async "a renewal that waits for the store past the expiry still counts"(bus) {
      const { wrapper, command } = await holding(bus, RENEWED, GATE);
      const next = await successor(bus, command);
      const expiry = async () => Date.parse((await holds(bus))[0].ExpiresAt);
      const lock = await blockWriters(bus);
      const overdue = await expiry() + 1000;
      await until(() => Date.now() > overdue, "the expiry");
      lock.close();
      await until(async () => await expiry() > overdue, () => `the renewal by ${wrapper}`);
      open(bus);
      assert.equal((await wrapper.closed).code, 0, `${wrapper}`);
      assert.equal((await next.closed).stdout, "alone\n");
    },

    async "a wrapper that was stopped past the expiry carries on if nobody took the lease"(bus) {
      const { wrapper } = await holding(bus, RENEWED, GATE);
      await suspend(bus, wrapper.pid);
      await until(async () => await check(bus, "--token 1") === 1, "the lapse");
      await bus.ok(thread("claim other --as bob"));
      wrapper.kill("SIGCONT");
      await until(async () => await check(bus, "--token 1") === 0, () => `the renewal by ${wrapper}`);
      open(bus);
      assert.equal((await wrapper.closed).code, 0, `${wrapper}`);
    },

    async "a wrapper that resumes leaves the next holder alone"(bus) {
      const { wrapper, command } = await holding(bus, RENEWED);
      await suspend(bus, wrapper.pid);
      await bus.ok(thread("claim browser --as bob --wait 10m"));
      wrapper.kill("SIGCONT");
      const { code, stderr } = await wrapper.closed;
      assert.equal(code, 75);
      assert.match(stderr, /the lease on browser lapsed at .*, so the command was stopped/);
      assert.ok(!isAlive(command));
      assert.equal(await check(bus, "--token 2"), 0);
    },

    async "a killed wrapper renews no more"(bus) {
      const { wrapper, command } = await holding(bus, RENEWED);
      await slay(wrapper.pid);
      await bus.ok(thread("claim browser --as bob --wait 10m"));
      assert.ok(isAlive(command));
    },

    async "a break stops a child, an orphan and one that ignores SIGTERM"(bus) {
      const worker = (first: string) => `sh -c '${first}; echo $$ >> pids; exec sleep 600'`;
      const script = `${worker(":")} & (${worker(":")} &); ${worker('trap "" TERM')}; echo next line`;
      const { wrapper, command } = await holding(bus, "--as ada --ttl 10m --renew", script);
      const pids = (await lines(bus, "pids", 3)).map(Number);
      await bus.ok(thread("break browser --as pat --why stuck"));
      const { code, stdout, stderr } = await wrapper.exited;
      assert.deepEqual([code, stdout], [75, ""]);
      assert.match(stderr, /was broken at .* by pat.* \(stuck\), so the command was stopped/);
      assert.deepEqual([command, ...pids].filter(isAlive), []);
    },
  }));
