import type { ErrorCode } from "./error_codes.ts";

/** Extra facts that travel with a {@link BusError}. */
export interface BusErrorOptions {
  /** What the user can do next. */
  hint?: string;
  /** Fields that stand beside `code` in the JSON form of the error. */
  details?: Record<string, unknown>;
}

/** An expected failure: a stable code for programs, and a cause with a next step for people. */
export class BusError extends Error {
  readonly code: ErrorCode;
  readonly hint: string | undefined;
  readonly details: Record<string, unknown>;

  constructor(code: ErrorCode, message: string, options: BusErrorOptions = {}) {
    super(message);
    this.code = code;
    this.hint = options.hint;
    this.details = options.details ?? {};
  }
}

/** Whether `error` is a {@link BusError} with one of `codes`. */
export function hasCode(error: unknown, ...codes: ErrorCode[]): error is BusError {
  return error instanceof BusError && codes.includes(error.code);
}

/** What went wrong, without the next step. */
export function causeOf(error: unknown): string {
  return error instanceof BusError ? error.message : describeError(error);
}

/** The system's words for a failure, without the error number and the call that Deno adds. */
export function systemCause(error: unknown): string {
  return describeError(error).replace(/ \(os error.*/, "");
}

/** One line on anything that was thrown: its cause and, if known, the next step. */
export function describeError(error: unknown): string {
  if (error instanceof BusError) return error.hint ? `${error.message}; ${error.hint}` : error.message;
  return (error instanceof Error ? error.message : String(error)).split("\n", 1)[0] ?? "";
}
