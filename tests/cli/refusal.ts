import assert from "node:assert/strict";
import type { ProcessOptions, Sandbox } from "../support/e2e.ts";

/** Runs muxbus, which must exit with `code`, print nothing on stdout, and say one matching line on stderr. */
export async function assertRefused(
  bus: Sandbox,
  args: string[],
  code: number,
  line: RegExp,
  options?: ProcessOptions,
): Promise<void> {
  const result = await bus.run(args, options);
  assert.match(result.stderr, line);
  assert.match(result.stderr, /^muxbus: [^\n]+\n$/);
  assert.deepEqual([result.code, result.stdout], [code, ""], args.join(" ").slice(0, 200));
}
