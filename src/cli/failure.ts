import type { ErrorCode } from "../platform/error_codes.ts";
import { isOn } from "../platform/env.ts";
import { BusError, describeError } from "../platform/errors.ts";
import { Interrupted, signalExitCode } from "../platform/process/signals.ts";
import { type Cli, OutputClosed } from "./cli.ts";

const EXIT_CODES = new Map<ErrorCode, number>([["usage", 2], ["timeout", 2], ["lease_lost", 75], [
  "cannot_start",
  127,
]]);

/** How a command shows its errors on standard output, besides the line on standard error. */
export type ErrorForm = "none" | "json" | "envelope";

/** Tells the user of whatever a command threw, and returns the exit code. */
export async function reportFailure(cli: Cli, error: unknown, form: ErrorForm): Promise<number> {
  if (error instanceof OutputClosed) return 0;
  if (error instanceof Interrupted) return signalExitCode(error.signal);
  const failure = error instanceof BusError ? error : new BusError("internal", describeError(error));
  cli.notice(describeError(failure));
  if (isOn(cli.env.MUXBUS_DEBUG) && error instanceof Error) console.error(error.stack);
  try {
    if (form === "json") {
      cli.json({ error: { code: failure.code, message: describeError(failure), ...failure.details } });
    }
    if (form === "envelope" && failure.code !== "usage") {
      cli.json({ id: "1", error: (await import("../client/protocol.ts")).wireError(failure) });
    }
  } catch {
    // The exit code still tells.
  }
  return EXIT_CODES.get(failure.code) ?? 1;
}
