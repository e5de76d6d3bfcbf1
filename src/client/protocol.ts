import type { ErrorCode } from "../platform/error_codes.ts";
import { BusError, describeError } from "../platform/errors.ts";

/** An error as the socket carries it. */
export interface WireError {
  code: ErrorCode;
  message?: string;
  [detail: string]: unknown;
}

/** One request. Its parts have not been checked. */
export interface Request {
  id: unknown;
  method: unknown;
  params: unknown;
}

// herdlet's clients may compare these whole, so they carry no message.
const BARE_CODES: ErrorCode[] = ["bad_json", "invalid_params", "not_found", "timeout", "unknown_method"];

/** The request on a line, or undefined if the line is not a JSON object. */
export function parseRequest(line: string): Request | undefined {
  try {
    const value: unknown = JSON.parse(line);
    if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
    const { id = null, method, params } = value as Partial<Request>;
    return { id: typeof id === "number" && !Number.isSafeInteger(id) ? numberAsWritten(line) : id, method, params };
  } catch {
    return undefined;
  }
}

/** A request's numeric id with all its digits, since a 64-bit one would come back rounded. */
function numberAsWritten(line: string): unknown {
  const { rawJSON } = JSON as JSON & { rawJSON(text: string): unknown };
  const keep = (key: string, value: unknown, context?: { source: string }): unknown =>
    key === "id" && typeof value === "number" && context ? rawJSON(context.source) : value;
  return JSON.parse(line, keep).id;
}

/** The wire form of anything that was thrown. */
export function wireError(error: unknown): WireError {
  if (!(error instanceof BusError)) return { code: "internal", message: describeError(error) };
  const message = BARE_CODES.includes(error.code) ? {} : { message: describeError(error) };
  return { code: error.code, ...message, ...error.details };
}
