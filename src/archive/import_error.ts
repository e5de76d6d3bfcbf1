import * as v from "valibot";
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

/** `value` as `schema` reads it. Otherwise throws a {@link ImportError} on the line that `lineOf` gives for the bad part. */
export function checked<T>(schema: v.GenericSchema<unknown, T>, value: unknown, lineOf: (path: Path) => number): T {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = (issue.path ?? []).map(({ key }) => key as string | number);
  const complaint = issue.input === undefined
    ? "is missing"
    : issue.message.startsWith("Invalid ")
    ? `is ${firstChars(issue.received, 60)}, but must be ${
      issue.expected?.replace(/"null"/, "null") ?? "a whole number"
    }`
    : issue.message;
  throw new ImportError(lineOf(path), `${firstChars(path.join("."), 80) || "it"} ${complaint}`);
}
