import assert from "node:assert/strict";
import { MAX_LOG_BYTES, openLog } from "../../src/daemon/log.ts";
import { withFiles } from "../support/files.ts";

Deno.test("a full log is set aside, and each entry is one line", () =>
  withFiles({ "daemon.log": "x".repeat(MAX_LOG_BYTES) }, (dir) => {
    openLog(dir)("two\nlines");
    assert.equal(Deno.statSync(`${dir}/daemon.log.1`).size, MAX_LOG_BYTES);
    assert.match(Deno.readTextFileSync(`${dir}/daemon.log`), /^\S+ \[\d+\] two.+lines\n$/);
  }));
