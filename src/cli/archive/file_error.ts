import { BusError, systemCause } from "../../platform/errors.ts";

/** A failure of the file system as an error that names the file. A {@link BusError} stays as it is. */
export function fileError(error: unknown, verb: "read" | "write", name: string): BusError {
  if (error instanceof BusError) return error;
  return new BusError(
    `cannot_${verb}`,
    `cannot ${verb} ${name}: ${systemCause(error)}`,
    {
      hint: "put that right and run this again",
    },
  );
}
