import * as v from "valibot";
import { BusError, systemCause } from "../platform/errors.ts";
import { firstChars } from "../platform/text.ts";

/** What is wrong with a file, and on which line. */
export class ImportError extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}

/** The keys that lead to a value in a JSON document. */
export type Path = (string | number)[];

/** `value` as `schema` reads it. Otherwise throws an {@link ImportError} on the line of the bad part. */
export function parseOrThrow<T>(
  schema: v.GenericSchema<unknown, T>,
  value: unknown,
  lineOf: (path: Path) => number,
): T {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = (issue.path ?? []).map(({ key }) => key as string | number);
  const problem = issue.input === undefined
    ? "is missing"
    : issue.message.startsWith("Invalid ")
    ? `is ${firstChars(issue.received, 60)}, but must be ${
      issue.expected?.replace(/"null"/, "null") ?? "a whole number"
    }`
    : issue.message;
  throw new ImportError(lineOf(path), `${firstChars(path.join("."), 80) || "it"} ${problem}`);
}

/** A failure of the file system as an error that names the file. A {@link BusError} stays as it is. */
export function fileError(error: unknown, verb: "read" | "write", name: string): BusError {
  if (error instanceof BusError) return error;
  const hint = "put that right and run this again";
  return new BusError(`cannot_${verb}`, `cannot ${verb} ${name}: ${systemCause(error)}`, { hint });
}
