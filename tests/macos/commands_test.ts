import assert from "node:assert/strict";
import { holding, holds, lines, slay, thread, wrap } from "../e2e/leases_rig.ts";
import { e2e, isAlive, type Sandbox, TARGET, until } from "../support/e2e.ts";
import { installMuxbus } from "../support/target.ts";

/** A test of the code for macOS. A Mac runs it on its own kernel, and with no sandbox. */
function onMacos(name: string, body: (bus: Sandbox) => Promise<void>): void {
  e2e(`on macOS, ${name}`, async (bus) => {
    if (Deno.build.os !== "darwin") {
      Deno.removeSync(`${bus.bin}/muxbus`);
      await installMuxbus(bus.bin, "macos");
    }
    await body(bus);
  }, { skip: TARGET === "bundle" && "it runs the source" });
}

onMacos("a script outside a pane releases what its subshell claimed", async (bus) => {
  const { code, stderr } = await bus.sh(`(muxbus thread claim db --as ada --ttl 10m; true)
    muxbus thread release db --as ada && true`);
  assert.equal(code, 0, stderr);
  assert.deepEqual(await holds(bus), []);
});

onMacos("a `with` that is killed in a sandbox frees its lease", async (bus) => {
  bus.env.STAND_IN_SANDBOX = "1";
  const { wrapper, command } = await holding(bus);
  await until(async () => (await bus.ok(["export"])).stdout.includes(`"pid":${command},`), "the command's record");
  await slay(wrapper.pid);
  assert.equal((await holds(bus)).length, 1);
  await slay(command);
  assert.deepEqual(await holds(bus), []);
});

onMacos("a `with --renew` that loses its lease in a sandbox stops its command's children", async (bus) => {
  bus.env.STAND_IN_SANDBOX = "1";
  const wrapper = bus.spawn(wrap("sh -c 'echo $$ > child; exec sleep 600'; true", "--as ada --ttl 10m --renew"));
  const child = Number((await lines(bus, "child"))[0]);
  await bus.ok(thread("break browser --as bob --why stuck"));
  await wrapper.exited;
  assert.ok(!isAlive(child));
});
