import { BusError } from "../platform/errors.ts";

/** What to do about a pane or workspace that has gone. */
export const GONE_HINT: string = "see what is running with `muxbus list`";

/** The failure of a call on a pane or workspace that is proved not to exist. */
export function gone(reason: string): BusError {
  return new BusError("gone", reason, { hint: GONE_HINT });
}
