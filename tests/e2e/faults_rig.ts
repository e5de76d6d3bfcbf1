import assert from "node:assert/strict";
import { type Process, quote, type Sandbox, until, writeExecutable } from "../support/e2e.ts";

const UNSHARE = ["unshare", "--user", "--map-root-user", "--mount"];
const PROBE = "mount -t tmpfs none /tmp && nsenter -V && echo 0 > /proc/sys/user/max_inotify_instances";

/** Why a test cannot have a user and mount namespace of its own here, or false if it can. */
export const NO_NAMESPACE =
  !new Deno.Command("sh", { args: ["-c", '"$@"', "sh", ...UNSHARE, "sh", "-c", PROBE] }).outputSync().success &&
  "this user cannot mount and set limits in a user namespace";

/** Moves every later muxbus of the sandbox into one new namespace. Returns what runs a script in there. */
export async function isolate(bus: Sandbox): Promise<(script: string) => Promise<void>> {
  const keeper = bus.start([...UNSHARE, "sh", "-c", "echo ready; exec sleep 600"]);
  await keeper.waitFor("ready");
  const enter = `nsenter --target ${keeper.pid} --user --mount --preserve-credentials --wd=${quote(bus.cwd)}`;
  await Deno.mkdir(`${bus.root}/real`);
  await Deno.rename(`${bus.bin}/muxbus`, `${bus.root}/real/muxbus`);
  await writeExecutable(`${bus.bin}/muxbus`, `#!/bin/sh\nexec ${enter} ${quote(`${bus.root}/real/muxbus`)} "$@"\n`);
  return async (script) => {
    const { code, stderr } = await bus.sh(`${enter} sh -c ${quote(script)}`);
    assert.equal(code, 0, `${script}: ${stderr}`);
  };
}

/** The bodies of the notes in the global thread. */
export async function notes(bus: Sandbox): Promise<string[]> {
  const log = await bus.json<{ Kind: string; Body: string }[]>(["thread", "log", "--json"]);
  return log.filter(({ Kind }) => Kind === "note").map(({ Body }) => Body);
}

/** Starts `watch`, and waits until it is seen to follow the registry. */
export async function watching(bus: Sandbox): Promise<Process> {
  const watch = bus.spawn(["watch"]);
  await until(async () => {
    await bus.ok(["report", "--id", "probe", "--state", crypto.randomUUID()]);
    return watch.stdout.includes("probe");
  }, "watch to follow");
  return watch;
}

/** Checks that a command ends with `code`, and that its last line, like all before it, is muxbus's own. */
export async function assertEnds(process: Process, code: number, line: RegExp): Promise<void> {
  const result = await process.closed;
  assert.match(result.stderr, /^(muxbus: .+\n)+$/, String(process));
  assert.match(result.stderr.trimEnd().split("\n").at(-1)!, line);
  assert.equal(result.code, code, String(process));
}
