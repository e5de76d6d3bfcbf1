import { BusError, causeOf } from "../platform/errors.ts";

/** The result of one check. */
export type Finding =
  & { check: string; detail: string }
  & ({ status: "ok" } | { status: "warn" | "fail"; remedy: string });

/** All is well. */
export function ok(check: string, detail: string): Finding {
  return { check, status: "ok", detail };
}

/** muxbus works, but not as well as it could. */
export function warn(check: string, detail: string, remedy: string): Finding {
  return { check, status: "warn", detail, remedy };
}

/** Something does not work. */
export function fail(check: string, detail: string, remedy: string): Finding {
  return { check, status: "fail", detail, remedy };
}

/** A check threw. The remedy is the next step that the error names, if it names one. */
export function failedWith(check: string, error: unknown): Finding {
  const remedy = (error instanceof BusError && error.hint) || "mend that, and run `muxbus doctor` again";
  return fail(check, causeOf(error), remedy);
}
