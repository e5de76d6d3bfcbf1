import { BusError, describeError } from "../platform/errors.ts";

/** An error as the socket carries it. */
export interface WireError {
  code: string;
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
const BARE_CODES = ["bad_json", "invalid_params", "not_found", "timeout", "unknown_method"];

/** The request on a line, or undefined if the line is not a JSON object. */
export function parseRequest(line: string): Request | undefined {
  try {
    const value: unknown = JSON.parse(line);
    if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
    const { id = null, method, params } = value as Partial<Request>;
    return { id, method, params };
  } catch {
    return undefined;
  }
}

/** The wire form of anything that was thrown. */
export function wireError(error: unknown): WireError {
  if (!(error instanceof BusError)) return { code: "internal", message: describeError(error) };
  const message = BARE_CODES.includes(error.code) ? {} : { message: describeError(error) };
  return { code: error.code, ...message, ...error.details };
}
