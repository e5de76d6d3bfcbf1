import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/lib/project.ts";
import { findProgram } from "../../src/platform/process/programs.ts";
import { doctor } from "../e2e/doctor_rig.ts";
import { e2e } from "../support/e2e.ts";

e2e(
  "husky: doctor tells when it takes over, and from the next setup on the guard outlasts npm install",
  async (bus) => {
    for (const name of ["npm", "node"]) Deno.symlinkSync(findProgram(name, Deno.env.toObject())!, join(bus.bin, name));
    const husky = `file:${join(ROOT, ".tools/husky/node_modules/husky")}`;
    const manifest = { scripts: { prepare: "husky" }, devDependencies: { husky } };
    Deno.writeTextFileSync(join(bus.cwd, "package.json"), JSON.stringify(manifest));
    const install = async () => {
      const { code, stderr } = await bus.sh("npm install --offline --no-audit --no-fund --no-update-notifier");
      assert.equal(code, 0, stderr);
    };
    const commit = () => bus.sh("echo x >>a.txt; git add a.txt; git commit -qm x", { env: { MUXBUS_ID: "bob" } });
    await bus.sh("git init -q; git config user.name t; git config user.email t@example.com");
    await bus.ok(["setup", "--git"]);
    await install();
    (await doctor(bus)).has("git", /^fail: the commit guard is gone/);

    await bus.ok(["setup", "--git"]);
    await install();
    (await doctor(bus)).has("git", /^ok/);
    assert.equal((await commit()).code, 0);
    await bus.ok(["thread", "claim", "path:a.txt", "--ttl", "10m", "--as", "ada"]);
    const refused = await commit();
    assert.deepEqual([refused.code, /held by ada/.test(refused.stderr)], [1, true]);
    await bus.ok(["setup", "--git", "--uninstall"]);
    assert.ok(!existsSync(join(bus.cwd, ".husky/pre-commit")));
    assert.equal((await commit()).code, 0);
  },
);
