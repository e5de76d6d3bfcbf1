import { BusError } from "../platform/errors.ts";
import type { Multiplexer } from "./multiplexer.ts";

/** A server that cannot be asked from here, for `reason`. */
export function unreachable(reason: string, hint: string): Multiplexer {
  const refuse = (): Promise<never> =>
    Promise.reject(new BusError("unreachable", `cannot reach the pane: ${reason}`, { hint }));
  return {
    snapshot: () => Promise.resolve({ status: "unreachable", reason }),
    capture: refuse,
    paste: refuse,
    press: refuse,
    focus: refuse,
    open: refuse,
    closeWorkspace: refuse,
    setLabel: refuse,
  };
}
