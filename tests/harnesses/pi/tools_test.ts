import assert from "node:assert/strict";
import { namedFile } from "../../../src/harnesses/pi/tools.ts";

Deno.test("a path means the file that pi takes it for", async () => {
  const files = {
    "src/a%20b.ts": "src/a%20b.ts",
    "@src/a\u00a0b.ts": "src/a b.ts",
    "@~/a.ts": "/home/me/a.ts",
    "file:///shop/a%20b.ts": "/shop/a b.ts",
    "@file://localhost/shop/a.ts": "/shop/a.ts",
    "file:///shop/100%": "file:///shop/100%",
  };
  for (const [path, file] of Object.entries(files)) {
    assert.equal(await namedFile(path, { payload: {}, cwd: "/shop", env: { HOME: "/home/me" } }), file);
  }
});
