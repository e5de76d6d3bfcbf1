import assert from "node:assert/strict";
import { join } from "node:path";
import { readAsset } from "../../src/setup/assets.ts";
import { pluginWithRelay } from "../../src/setup/relay_files.ts";
import { withFiles } from "../support/files.ts";
import { writeExecutable } from "../support/target.ts";

/**
 * Runs `driver` in a process of its own, where ./plugin.js is a harness's plugin as setup writes it, and `muxbus` is
 * `script`. Returns the JSON that the driver printed, and the lines of JSON that the script added to ./log.
 */
export function runPlugin(kind: string, asset: string, { driver, script }: { driver: string; script?: string }) {
  const plugin = pluginWithRelay(kind, readAsset(`harnesses/${kind}/assets/${asset}`));
  return withFiles({ "plugin.js": plugin, "driver.js": driver, log: "" }, async (dir) => {
    if (script) await writeExecutable(join(dir, "muxbus"), `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}`);
    const { stdout, stderr, success } = await new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", "--no-config", "driver.js"],
      cwd: dir,
      clearEnv: true,
      env: { PATH: dir, HOME: dir },
    }).output();
    assert.ok(success, new TextDecoder().decode(stderr));
    const log = Deno.readTextFileSync(join(dir, "log")).split("\n").filter(Boolean).map((line) => JSON.parse(line));
    return { printed: JSON.parse(new TextDecoder().decode(stdout)), log };
  });
}
