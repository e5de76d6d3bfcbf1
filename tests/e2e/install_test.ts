import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { parse } from "smol-toml";
import { packArchive } from "../../scripts/lib/archive.ts";
import { BINARY, CONFIG, filesUnder, MAIN, ROOT } from "../../scripts/lib/project.ts";
import { run } from "../../scripts/lib/run.ts";
import { VERSION } from "../../src/platform/version.ts";
import { e2e, type Sandbox, TARGET, until, writeExecutable } from "../support/e2e.ts";

const once = { skip: TARGET !== "binary" && "it is about the binary's installation" };

function install(bus: Sandbox, ...args: string[]) {
  return bus.start([join(ROOT, "scripts/install"), ...args]).closed;
}

/** An archive with a small script in the binary's place, which packs at once. */
async function smallArchive(bus: Sandbox, name: string, script = `echo ${name}`) {
  await writeExecutable(join(bus.root, name), `#!/bin/sh\n${script}\n`);
  return await packArchive(join(bus.root, name), bus.cwd, name);
}

e2e("installed from an archive it does its job, is replaced while it runs, and leaves whole", async (bus) => {
  const prefix = join(bus.root, "my tools");
  const archive = await packArchive(BINARY, bus.cwd, "muxbus-test", 1);
  const { code, stderr } = await install(bus, "--prefix", prefix, "--links", archive);
  assert.equal(code, 0, stderr);
  assert.match(stderr, /checksum matches.*my tools\/bin is not on your PATH/s);
  assert.deepEqual(filesUnder(prefix).map((path) => relative(prefix, path)), [
    "bin/bermuda",
    "bin/herdlet",
    "bin/muxbus",
    "share/bash-completion/completions/muxbus.bash",
    "share/fish/vendor_completions.d/muxbus.fish",
    "share/zsh/site-functions/_muxbus",
  ]);

  bus.env.PATH = `${prefix}/bin:/usr/bin:/bin`;
  const job = await bus.sh(`herdlet report --id ada --state done && muxbus wait --id ada --state done &&
    bermuda thread with db --as ada --ttl 1m -- muxbus thread status && muxbus ping`);
  assert.equal(job.code, 0, job.stderr);
  assert.match(job.stdout, /^db +ada/m);

  const again = await install(bus, `--prefix=${prefix}`, "--links", await smallArchive(bus, "next"));
  assert.doesNotMatch(again.stderr, /PATH/);
  assert.equal((await bus.sh("herdlet")).stdout, "next\n");
  await bus.ok(["ping"]);

  assert.equal((await install(bus, "--prefix", prefix, "--uninstall")).code, 0);
  assert.deepEqual(filesUnder(prefix), []);
}, once);

e2e("a source that is damaged, foreign or missing changes nothing", async (bus) => {
  await smallArchive(bus, "good");
  assert.equal((await bus.sh("tar -xzf good.tar.gz && good/install")).code, 0);
  const installed = filesUnder(bus.home);
  Deno.writeTextFileSync(await smallArchive(bus, "damaged"), "x", { append: true });
  await smallArchive(bus, "foreign", "exit 126");
  const refusals = {
    "damaged.tar.gz": /does not match its checksum/,
    "foreign.tar.gz": /does not run on this machine/,
    "good/LICENSE": /cannot unpack/,
    "good/completions": /neither an archive nor a clone/,
    "nothing": /there is no nothing/,
  };
  for (const [source, pattern] of Object.entries(refusals)) {
    const { code, stderr } = await install(bus, source);
    assert.match(stderr, pattern);
    assert.equal(code, 1);
  }
  assert.deepEqual(filesUnder(bus.home), installed);
  assert.equal((await bus.sh("~/.local/bin/muxbus")).stdout, "good\n");
}, once);

e2e("a download that macOS has quarantined is named as such, with the command that clears it", async (bus) => {
  await smallArchive(bus, "marked", "kill -9 $$");
  await writeExecutable(join(bus.bin, "xattr"), '#!/bin/sh\n[ "$1 $2" = "-p com.apple.quarantine" ] && [ -f "$3" ]\n');
  const { code, stderr } = await bus.sh("tar -xzf marked.tar.gz && marked/install");
  assert.match(stderr, /macOS has quarantined.*xattr -dr com.apple.quarantine \S+\/marked\n$/s);
  assert.deepEqual([code, filesUnder(bus.home)], [1, []]);
}, once);

e2e("a real herdlet is moved aside only on request, and comes back", async (bus) => {
  const archive = await smallArchive(bus, "ours");
  delete bus.env.MUXBUS_HOME;
  const herdlet = join(bus.home, ".local/bin/herdlet");
  await bus.sh("mkdir -p ~/.local/bin && echo theirs > ~/.local/bin/herdlet");
  assert.match((await install(bus, "--links", archive)).stderr, /herdlet is another program; pass --force/);
  assert.deepEqual(filesUnder(bus.home), [herdlet]);
  assert.equal((await install(bus, "--links", "--force", archive)).code, 0);
  assert.equal(Deno.readLinkSync(herdlet), "muxbus");
  assert.equal(Deno.readLinkSync(join(bus.home, ".herdlet.sock")), join(bus.home, ".muxbus/bus.sock"));
  for (let round = 0; round < 2; round++) await install(bus, "--uninstall");
  assert.deepEqual([filesUnder(bus.home), Deno.readTextFileSync(herdlet)], [[herdlet], "theirs\n"]);
}, once);

e2e("the herdr plugin starts a daemon that is in no pane, and its action asks for the board's pane", async (bus) => {
  const manifest = parse(Deno.readTextFileSync(join(ROOT, "herdr-plugin.toml")));
  assert.equal(manifest.version, VERSION);
  const env = { HERDR_PLUGIN_ID: manifest.id, HERDR_PLUGIN_ROOT: ROOT, HERDR_PANE_ID: "w1:p1", HERDR_BIN_PATH: "echo" };
  const run = ([{ command }]) => bus.start(command, { cwd: ROOT, env }).closed;

  assert.equal((await run(manifest.startup)).code, 0);
  const pid = await until(() => bus.daemonPid(), "the daemon");
  if (existsSync("/proc/self")) assert.doesNotMatch(Deno.readTextFileSync(`/proc/${pid}/environ`), /HERDR_PANE_ID/);
  const { stdout } = await run(manifest.actions);
  assert.equal(stdout, `plugin pane open --plugin muxbus --entrypoint ${manifest.panes[0].id}\n`);
}, once);

e2e("run by a Deno that lacks its key-value store, it names the missing flag", async (bus) => {
  const { denoDir } = JSON.parse(await run(Deno.execPath(), ["info", "--json"]));
  // With the lock file, Deno needs nothing that the project's own runs have not cached.
  const config = join(bus.root, "deno.json");
  await Deno.writeTextFile(config, JSON.stringify({ imports: JSON.parse(await Deno.readTextFile(CONFIG)).imports }));
  await Deno.copyFile(join(ROOT, "deno.lock"), join(bus.root, "deno.lock"));
  const deno = [Deno.execPath(), "run", "-A", "--cached-only", "--config", config, MAIN];
  const { code, stderr } = await bus.start([...deno, "thread", "post", "--as", "ada", "hello"], {
    env: { DENO_DIR: denoDir, DENO_NO_UPDATE_CHECK: "1" },
  }).closed;
  assert.match(stderr, /without the flag --unstable-kv.*; install it with `deno install/);
  assert.equal(code, 1);
}, once);
