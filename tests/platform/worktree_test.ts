import assert from "node:assert/strict";
import { run } from "../../scripts/lib/run.ts";
import { findWorktree } from "../../src/platform/worktree.ts";
import { withFiles } from "../support/files.ts";

Deno.test("a .git that is a FIFO is passed over, and not opened", () =>
  withFiles({ ".git/HEAD": "", "inner/a.txt": "" }, async (dir) => {
    const root = Deno.realPathSync(dir);
    await run("mkfifo", [`${root}/inner/.git`]);
    assert.equal(findWorktree(`${root}/inner/a.txt`)?.root, root);
  }));
