// These installs build from source, which is too slow for the usual suite. With no network, Deno gets no runtime.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { filesUnder, ROOT } from "../../scripts/lib/project.ts";
import { run } from "../../scripts/lib/run.ts";
import { doctor } from "../e2e/doctor_rig.ts";
import { e2e, quote, type Sandbox } from "../support/e2e.ts";

const SLOW = { deadlineMs: 400_000 };

/** Lets the sandbox use the packages that Deno has downloaded already. */
async function shareCache(bus: Sandbox): Promise<void> {
  bus.env.DENO_DIR = JSON.parse(await run(Deno.execPath(), ["info", "--json"])).denoDir;
}

async function sh(bus: Sandbox, script: string, env?: Record<string, string>): Promise<string> {
  const { code, stdout, stderr } = await bus.sh(`set -e; ${script}`, { env });
  assert.equal(code, 0, stdout + stderr);
  return stdout + stderr;
}

/** Makes `origin`, a repository of this checkout's files, with links to `tools` in place of downloads. */
async function makeOrigin(bus: Sandbox, tools: string[] = []): Promise<void> {
  await sh(
    bus,
    `mkdir -p origin/.tools; git -C ${quote(ROOT)} -c safe.directory='*' ls-files -coz --exclude-standard >files
    tar -cf - -C ${quote(ROOT)} --null -T - --ignore-failed-read <files | tar -xf - -C origin
    cd origin; for tool in ${tools.map(quote).join(" ")}; do ln -s "$tool" .tools/; done
    git init -q; git add -Af; git -c user.name=t -c user.email=t@example.com commit -qm all`,
  );
}

/** Installs from the URL of such a repository. */
async function installFromUrl(bus: Sandbox, tools: string[]): Promise<string> {
  await shareCache(bus);
  await makeOrigin(bus, tools);
  const said = await sh(
    bus,
    `${quote(ROOT)}/scripts/install --prefix ~/"it's mine" --links "file://$PWD/origin"; rm -rf origin`,
  );
  delete bus.env.DENO_DIR;
  return said;
}

/** Makes the muxbus in `bin` the sandbox's, and has it do its main job. */
async function doMainJob(bus: Sandbox, bin: string): Promise<void> {
  Deno.removeSync(join(bus.bin, "muxbus"));
  Deno.symlinkSync(join(bin, "muxbus"), join(bus.bin, "muxbus"));
  const said = await sh(
    bus,
    `muxbus setup claude; muxbus report --id ada --state done; muxbus wait --id ada --state done
    muxbus thread with db --as ada --ttl 1m -- muxbus thread status; muxbus ping`,
  );
  assert.match(said, /^db +ada.*pong/ms);
  (await doctor(bus)).has("store", /^ok/).has("daemon", /^ok: .*pid/).has("claude", /^ok: its hook works/m);
}

e2e("install: from a git URL it compiles a binary, which does its job with the clone gone", async (bus) => {
  const said = await installFromUrl(bus, [dirname(Deno.execPath()), join(ROOT, ".tools/deno-1.41.0")]);
  assert.doesNotMatch(said, /launcher/);
  await doMainJob(bus, join(bus.home, "it's mine/bin"));
}, {
  ...SLOW,
  skip: !filesUnder(join(ROOT, ".tools/deno-1.41.0/bin")).length && "no old Deno is here to compile offline",
});

e2e("install: with no runtime and no conda it puts in a launcher, says so, and removes it whole", async (bus) => {
  const prefix = join(bus.home, "it's mine");
  assert.match(
    await installFromUrl(bus, [dirname(Deno.execPath())]),
    /that is a launcher for the Deno in .*share\/muxbus/,
  );
  // Neither is the launcher's business.
  for (const folder of [bus.home, bus.cwd]) {
    await sh(bus, `cd ${quote(folder)}; echo '{ broken' | tee deno.json >package.json`);
  }
  await doMainJob(bus, join(prefix, "bin"));
  assert.match(await sh(bus, `${quote(prefix)}/bin/herdlet --version`), /^herdlet 0/);
  await sh(bus, `${quote(ROOT)}/scripts/install --prefix ${quote(prefix)} --uninstall`);
  assert.deepEqual(filesUnder(prefix), []);
}, SLOW);

e2e("install: deno install works with the configuration, and without it names that flag", async (bus) => {
  await shareCache(bus);
  Deno.symlinkSync(Deno.execPath(), join(bus.bin, "deno"));
  const install = `cd ${quote(ROOT)}; deno install -g -A -f --root ~/deno --name muxbus`;
  const plain = await bus.sh(`${install} main.ts`);
  assert.deepEqual([plain.code, /Use the --config flag/.test(plain.stderr)], [1, true]);
  await sh(bus, `${install} --config deno.json main.ts`);
  await doMainJob(bus, join(bus.home, "deno/bin"));
}, SLOW);

e2e("install: `skills add .` in a clone finds one skill, and installs both its files", async (bus) => {
  const outside = Deno.networkInterfaces().filter((each) => each.name !== "lo");
  assert.deepEqual(outside, [], "`skills` runs only with no network; use `scripts/dev test:agents`");
  await makeOrigin(bus);
  const [node, skills] = ["agents/node_modules/.bin/node", "skills/node_modules/.bin/skills"]
    .map((program) => quote(join(ROOT, ".tools", program)));
  const said = await sh(
    bus,
    `git clone -q origin clone; cd clone; env -i HOME="$HOME" ${node} ${skills} add . --global --agent cursor --yes
    cd ..; rm -rf origin clone`,
  );
  const installed = join(bus.home, ".agents/skills");
  const files = ["muxbus/LEAD.md", "muxbus/SKILL.md"];
  assert.deepEqual(filesUnder(installed).sort(), files.map((file) => join(installed, file)), said);
  for (const file of files) {
    assert.equal(Deno.readTextFileSync(join(installed, file)), Deno.readTextFileSync(join(ROOT, "skills", file)));
  }
});
