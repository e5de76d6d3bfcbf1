import assert from "node:assert/strict";
import { assertRefused } from "../cli/refusal.ts";
import { e2e } from "../support/e2e.ts";
import { serve, withPeers } from "../support/socket.ts";
import { assertEnds } from "./faults_rig.ts";
import { holds, inOneShell, story, thread } from "./leases_rig.ts";

const KIB = 1024;
const MIB = KIB * KIB;

// A control character is the costliest byte to store or send: JSON takes six for it.
const costly = (bytes: number) => `a${"\x01".repeat(bytes - 2)}z`;

e2e("a claim with the longest resource, name and reason fits, and one byte more of any is refused", async (bus) => {
  inOneShell(bus);
  const [resource, name, why] = ["é".repeat(256), costly(512), costly(32 * KIB)];
  const claim = (resource: string, name: string, why: string) => thread("claim", resource, "--as", name, "--why", why);
  await assertRefused(bus, claim(`${resource}x`, name, why), 1, /512 bytes/);
  await assertRefused(bus, claim(resource, `${name}x`, why), 1, /512 bytes/);
  await assertRefused(bus, claim(resource, name, `${why}x`), 1, /--why .*32 KiB/);
  assert.deepEqual(await story(bus), []);
  await bus.ok(claim(resource, name, why));
  const [hold] = await holds(bus);
  assert.deepEqual([hold.Resource, hold.Holder.Name, hold.Why], [resource, name, why]);
  await assertRefused(bus, thread("break --as bob", resource, "--why", `${why}x`), 1, /--why .*32 KiB/);
  await bus.ok(thread("break --as bob", resource, "--why", why));
  assert.deepEqual(await holds(bus), []);
});

e2e("an agent's record of 32 KiB with an id of 512 bytes fits, and one byte more changes nothing", async (bus) => {
  const id = "é".repeat(256);
  const message = costly(32 * KIB - 512 - "idle".length);
  const report = (id: string, ...flags: string[]) => ["report", "--id", id, "--state", "idle", ...flags];
  await bus.ok(report(id, "--message", message));
  await assertEnds(bus.spawn(report(id, "--message", `${message}x`)), 1, /32 KiB/);
  await assertEnds(bus.spawn(report(id, "--agent", "x")), 1, /32 KiB/);
  await assertEnds(bus.spawn(report(`${id}x`)), 1, /512 bytes/);
  const agents = await bus.json(["list", "--json"]);
  assert.deepEqual(agents.map((agent) => [agent.id, agent.message, agent.agent]), [[id, message, null]]);
});

e2e("a text of 1 MiB reaches a pane whole, and of one byte more nothing does", async (bus) => {
  const tmux = await bus.tmux();
  const env = await tmux.envOf(tmux.pane);
  const pane = await tmux.newWindow(
    `stty raw -echo; echo ready; head -c ${MIB} > ${bus.cwd}/got; echo whole; sleep 600`,
  );
  await tmux.waitFor(pane, "ready");
  const send = ["send", "--id", pane, "--no-enter", "-"];
  await assertRefused(bus, send, 1, /1 MiB/, { env, stdin: "x".repeat(MIB + 1) });
  const text = "0123456789abcdé".repeat(MIB / 16);
  await bus.ok(send, { env, stdin: text });
  await tmux.waitFor(pane, "whole");
  assert.ok(Deno.readTextFileSync(`${bus.cwd}/got`) === text);
});

e2e("a subscriber that is just under 8 MiB behind loses nothing", async (bus) => {
  await serve(bus);
  await withPeers(bus.socket, async (connect) => {
    const [slow, quick, writer] = [await connect(), await connect(), await connect()];
    for (const peer of [slow, quick]) await peer.call("subscribe");
    const sent: string[] = [];
    for (let bytes = 0, size = 0; bytes + size + KIB < 8 * MIB; bytes += size) {
      await writer.call("agent.report", { id: "a", state: `s${sent.length}`, message: costly(32_000) });
      size = (await quick.line())!.length + 1;
      sent.push(`s${sent.length}`);
    }
    for (const state of sent) assert.equal((await slow.read()).state, state);
  });
});
