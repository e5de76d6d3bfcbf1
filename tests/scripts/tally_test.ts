import assert from "node:assert/strict";
import { join } from "node:path";
import { tally, verdict } from "../../scripts/lib/tally.ts";
import { withFiles } from "../support/files.ts";

function verdictOf(files: Record<string, string>) {
  return withFiles(files, async (cwd) => {
    const args = ["test", "--no-check", "--junit-path=report.xml"];
    const { success } = await new Deno.Command(Deno.execPath(), { args, cwd }).output();
    return verdict([tally(await Deno.readTextFile(join(cwd, "report.xml")).catch(() => ""), success)]);
  });
}

const PASS = 'Deno.test("<failure> in a name", () => {});';
const FAIL = 'Deno.test("fails", () => { throw new Error("<testcase> <skipped>"); });';
const SKIP = 'Deno.test.ignore("skipped", () => {});';

Deno.test("the closing line counts what really ran", async () => {
  assert.deepEqual(await verdictOf({ "a_test.ts": PASS }), { line: "1 passed, 0 failed", success: true });
  assert.deepEqual(await verdictOf({ "a_test.ts": PASS + FAIL + SKIP, "b_test.ts": PASS }), {
    line: "2 passed, 1 failed, 1 skipped",
    success: false,
  });
});

Deno.test("a test file that does not load counts as a failure", async () => {
  assert.deepEqual(await verdictOf({ "a_test.ts": PASS, "b_test.ts": "throw new Error();" }), {
    line: "1 passed, 1 failed",
    success: false,
  });
});

Deno.test("a run in which no test ran is no success", async () => {
  assert.deepEqual(await verdictOf({ "a_test.ts": SKIP }), { line: "0 passed, 0 failed, 1 skipped", success: false });
});
