import assert from "node:assert/strict";
import { fileSetsOverlap, filesOfClaim, filesOfPath } from "../../src/leases/paths/file_set.ts";
import { splitPath } from "../../src/leases/paths/disk.ts";
import { overlaps, sameResource } from "../../src/leases/resource.ts";
import { recallNames, thisMachine } from "../../src/platform/machine/name.ts";
import { LocalBackend } from "../../src/store/local_backend.ts";
import { withFiles } from "../support/files.ts";
import { until } from "../support/until.ts";
import { standInKernel } from "./kernel.ts";
import { onMacos } from "./on_macos.ts";

const isLinux = Deno.build.os === "linux";

Deno.test("on macOS, paths that differ in letter case or Unicode form are one file, even before it exists", () =>
  withFiles({}, async (dir) => {
    const claim = (name: string) => `path:${dir}/${name}`;
    const pairs = [
      ["NewFile.ts", "newfile.ts"],
      ["caf\u00e9.md", "cafe\u0301.md"],
      ["New/**", "new/a.ts"],
      ["**/*.TS", "lib/A.ts"],
      ["**/caf?.md", "lib/CAFE\u0301.md"],
      ["*/Docs/*", "a/DOCS/b.md"],
      ["*\u03a3*", "\u0391\u03a3"],
    ] as const;
    const answers = () =>
      pairs.flatMap(([a, b]) => [
        overlaps(claim(a), claim(b)),
        fileSetsOverlap(filesOfClaim(claim(a)), [filesOfPath(splitPath(`${dir}/${b}`))]),
      ]);
    if (isLinux) assert.deepEqual(answers().slice(0, -2), Array(12).fill(false));
    await onMacos(() => {
      assert.deepEqual(answers(), Array(14).fill(true));
      assert.ok(sameResource(claim("NewFile.ts"), claim("newfile.ts")));
      assert.ok(!overlaps(claim("NewFile.ts"), claim("oldfile.ts")));
    });
  }));

Deno.test("on macOS, a ring closes the doorbell's file, which is when a watcher hears it", () =>
  withFiles({}, (dir) =>
    onMacos(async () => {
      const backend = new LocalBackend(dir);
      const watcher = Deno.watchFs(dir);
      let closes = 0;
      const counting = (async () => {
        // Linux reports an open and a close as an access each, and a write in between.
        let wasWritten = false;
        for await (const { kind } of watcher) {
          if (!isLinux || (wasWritten && kind === "access")) closes++;
          wasWritten = kind === "modify";
        }
      })();
      try {
        for (const rings of [1, 2]) {
          backend.ring("leases");
          await until(() => closes >= rings, "the file to be closed");
        }
      } finally {
        watcher.close();
        backend.close();
        await counting;
      }
    })));

Deno.test("a Mac keeps its name on another network, and another Mac does not take it", () =>
  withFiles({}, async (dir) => {
    const nameAs = (hostName: string) => recallNames(dir, thisMachine(hostName)).names[0];
    await onMacos(() => assert.deepEqual(["air.local", "dhcp-7.example"].map(nameAs), ["air.local", "air.local"]));
    await onMacos(() => assert.equal(nameAs("mini.local"), "mini.local"), standInKernel({ uuid: "another" }));
  }));
