import assert from "node:assert/strict";
import { run } from "../../scripts/lib/run.ts";
import { findProgram } from "../../src/platform/process/programs.ts";
import { macKernel } from "../../src/platform/system/macos_kernel.ts";
import { withFiles } from "../support/files.ts";

// Names: {1, N} is N bytes; {2} is a list that outgrows its first measure; any other is refused.
const LIBRARY = `#include <string.h>
int getsid(int pid) { return pid == 7 ? 5 : -1; }
int sysctl(int *name, unsigned count, char *old, size_t *length, void *new, size_t new_length) {
  static int calls;
  if (new || new_length || count != (name[0] == 1 ? 2 : 1) || name[0] > 2) return -1;
  size_t size = name[0] == 1 ? name[1] : calls++ ? 100000 : 10;
  if (old && *length < size) return -1;
  if (old) memset(old, 9, size);
  *length = size;
  return 0;
}`;
const skip = !findProgram("cc", Deno.env.toObject());

Deno.test({
  name: `sysctl is called by the conventions of C${skip ? " (skipped: it needs cc)" : ""}`,
  ignore: skip,
  // A library stays loaded until the process ends.
  sanitizeResources: false,
  fn: () =>
    withFiles({ "kernel.c": LIBRARY }, async (dir) => {
      await run("cc", ["-shared", "-fPIC", "-o", `${dir}/kernel.so`, `${dir}/kernel.c`]);
      const kernel = macKernel(`${dir}/kernel.so`);
      assert.deepEqual([...kernel.sysctl([1, 3], 4)], [9, 9, 9]);
      assert.equal(kernel.sysctl([1, 0], 648).length, 0);
      assert.equal(kernel.sysctl([2]).length, 100_000);
      assert.throws(() => kernel.sysctl([1, 5], 4), /sysctl 1.5 failed/);
      assert.throws(() => kernel.sysctl([3]), /sysctl 3 failed/);
      assert.deepEqual([7, 8].map(kernel.getsid), [5, -1]);
    }),
});
