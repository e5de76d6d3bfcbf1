import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { Crew, fromPat } from "../mentions/crew.ts";
import { e2e, quote, type Sandbox, until, writeExecutable } from "../support/e2e.ts";
import { holds, slay, thread } from "./leases_rig.ts";

const UNSHARE = ["unshare", "--user", "--map-root-user", "--uts"];
const skip = !new Deno.Command("sh", { args: ["-c", '"$@"', "sh", ...UNSHARE, "sh", "-c", "hostname x && nsenter -V"] })
  .outputSync().success && "this user cannot make a UTS namespace";

/** A UTS namespace, in which the host name can change. */
async function machine(bus: Sandbox, name: string) {
  const keeper = bus.start([...UNSHARE, "sh", "-c", `hostname ${name}; echo ready; exec sleep 600`]);
  await keeper.waitFor("ready");
  const enter = `nsenter --target ${keeper.pid} --user --uts --preserve-credentials`;
  const sh = async (line: string) => {
    const { code, stdout, stderr } = await bus.sh(`${enter} sh -c ${quote(line)}`);
    assert.equal(code, 0, `${line}: ${stderr}`);
    return stdout;
  };
  return { keeper, enter, sh };
}

/** Moves every later muxbus and tmux of the sandbox to a machine. Returns what renames that machine. */
async function moveTo(bus: Sandbox, name: string) {
  const { keeper, enter, sh } = await machine(bus, name);
  await Deno.mkdir(`${bus.root}/real`);
  for (const program of ["muxbus", "tmux"]) {
    let real = (await bus.sh(`command -v ${program}`)).stdout.trim();
    if (real.startsWith(bus.bin)) await Deno.rename(real, real = `${bus.root}/real/${program}`);
    const inside = `[ /proc/self/ns/uts -ef /proc/${keeper.pid}/ns/uts ] && exec ${quote(real)} "$@"`;
    await writeExecutable(`${bus.bin}/${program}`, `#!/bin/sh\n${inside}\nexec ${enter} ${quote(real)} "$@"\n`);
  }
  return (next: string) => sh(`hostname ${next}`);
}

const threadIds = async (bus: Sandbox) => (await bus.json(thread("list --json"))).map(({ ID }) => ID);

for (const upgraded of [false, true]) {
  const when = upgraded ? "before an upgrade from a release that did not record it" : "while agents work";
  e2e(`nothing changes when the host name does, ${when}`, async (bus) => {
    const rename = await moveTo(bus, "at-home");
    const crew = await Crew.start(bus);
    const bob = await crew.agent("bob");
    const pane = await crew.tmux.newWindow(undefined, { name: "shop" });
    await crew.from(pane, ...thread("post --as ada before"));
    await crew.from(pane, ...thread("claim gpu --as ada"));
    const worker = bus.start(["sleep", "600"]);
    await bus.ok(thread("claim browser --as cy --while-alive"), { env: { MUXBUS_PID: String(worker.pid) } });
    const daemon = await until(() => bus.daemonPid(), "the daemon");
    if (upgraded) {
      const lock = `${bus.socket}.lock`;
      Deno.writeTextFileSync(lock, JSON.stringify({ ...JSON.parse(Deno.readTextFileSync(lock)), version: "0.1.1" }));
      Deno.removeSync(`${bus.state}/machines`, { recursive: true });
    }

    await rename("in-a-cafe");
    await bus.ok(["send", "--id", "bob", "hello"]);
    await crew.report("bob", bob.pane, "idle");
    await crew.post("@bob again");
    assert.deepEqual(await bob.waitForPrompts(2), ["hello", fromPat("@bob again")]);
    assert.match(await crew.post("@at-home"), /nobody live answers/, "a pane's default title is still no label");
    assert.match((await crew.from(pane, ...thread("post --as ada after"))).stdout, /\(shop\)/);
    await crew.from(pane, ...thread("release gpu --as ada"));
    await slay(worker.pid);
    assert.deepEqual(await holds(bus), []);
    if (upgraded) await until(() => ![undefined, daemon].includes(bus.daemonPid()), "the new daemon");
    else assert.equal(bus.daemonPid(), daemon);

    await crew.tmux.run("kill-window", "-t", bob.pane, ";", "kill-window", "-t", pane);
    assert.equal((await bus.run(["wait", "--id", "bob", "--state", "done", "--timeout", "60"])).code, 1);
    await until(async () => !(await threadIds(bus)).includes("shop"), "the window's thread to close");
    await bus.ok(["serve", "--stop"]);
  }, { skip });
}

e2e("the name is kept from the command that makes the state directory, and no other makes one", async (bus) => {
  const rename = await moveTo(bus, "first");
  const tmux = await bus.tmux();
  const env = await tmux.envOf(tmux.pane);
  for (const args of [["doctor"], ["__complete", "bash", "muxbus get --id ", ""], ["--help"]]) {
    await bus.run(args, { env });
  }
  assert.ok(!existsSync(bus.state));
  await bus.ok(thread("claim gpu --as ada"), { env });
  await rename("second");
  await bus.ok(thread("release gpu --as ada"), { env });
}, { skip });

e2e("two machines that share a state directory stay two, even once they have one host name", async (bus) => {
  const [north, south] = [await machine(bus, "north"), await machine(bus, "south")];
  const worker = bus.start(["sleep", "600"]);
  await north.sh(`MUXBUS_PID=${worker.pid} muxbus thread claim browser --as ada --while-alive`);
  await south.sh("muxbus thread status");
  await south.sh("hostname north");
  await slay(worker.pid);
  assert.match(await south.sh("muxbus thread status"), /browser/, "only its own machine can prove a death");
  assert.doesNotMatch(await north.sh("muxbus thread status"), /browser/);
}, { skip });
