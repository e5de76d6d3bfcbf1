import { Sandbox } from "./sandbox.ts";
import { within } from "./until.ts";

export { isAlive, Process, type ProcessOptions, quote, type Result } from "./process.ts";
export { Sandbox } from "./sandbox.ts";
export { TARGET, writeExecutable } from "./target.ts";
export { type Terminals, Tmux } from "./tmux.ts";
export { until } from "./until.ts";

/** Options of one end-to-end test. */
export interface E2eOptions {
  /** Why the test cannot run here. It is shown with the name. */
  skip?: string | false;
  deadlineMs?: number;
}

/** Registers a test that drives muxbus in a sandbox of its own. */
export function e2e(
  name: string,
  body: (bus: Sandbox) => Promise<void>,
  { skip, deadlineMs = 120_000 }: E2eOptions = {},
): void {
  Deno.test({
    name: skip ? `${name} (skipped: ${skip})` : name,
    ignore: Boolean(skip),
    async fn() {
      const bus = await Sandbox.create();
      try {
        if (!await within(deadlineMs, body(bus))) {
          throw new Error(`no end after ${deadlineMs} ms; still running:\n${bus.running().join("\n")}`);
        }
      } finally {
        await bus.dispose();
      }
    },
  });
}
