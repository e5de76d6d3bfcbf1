import assert from "node:assert/strict";
import { findProgram } from "../../src/platform/process/programs.ts";
import { withFiles } from "../support/files.ts";

Deno.test("a program is the first runnable file on PATH, past entries that cannot be searched", () =>
  withFiles({ "plain/tool": "", "folder/tool/inside": "", "real/tool": "" }, (dir) => {
    Deno.chmodSync(`${dir}/real/tool`, 0o755);
    Deno.symlinkSync("loop", `${dir}/loop`);
    Deno.symlinkSync("real", `${dir}/link`);
    const PATH = ["loop", "missing", "plain", "folder", "link"].map((name) => `${dir}/${name}`).join(":");
    assert.equal(findProgram("tool", { PATH }), `${dir}/real/tool`);
    assert.equal(findProgram("link/tool", {}, dir), `${dir}/real/tool`);
    assert.equal(findProgram("tool", { PATH: ":" }, `${dir}/real`), `${dir}/real/tool`);
    assert.equal(findProgram("tool", {}, `${dir}/real`), undefined);
    assert.equal(findProgram("other", { PATH }), undefined);
  }));
