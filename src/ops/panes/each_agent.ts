import type { ErrorCode } from "../../platform/error_codes.ts";
import { BusError, describeError } from "../../platform/errors.ts";

/** An agent for which an operation on many failed. */
export interface Failed {
  id: string;
  code: ErrorCode;
  message: string;
}

/** What came of an operation on many agents. */
export interface Outcomes<T> {
  done: T[];
  failed: Failed[];
}

/** Hears of each agent as soon as its outcome is known. */
export interface Progress<T> {
  onDone?(result: T): void;
  onFailed?(failure: Failed): void;
}

/** Runs `work` for each id, `atOnce` at a time, and goes on after a failure. An undefined result is left out. */
export async function forEachAgent<T>(
  ids: string[],
  work: (id: string) => Promise<T | undefined>,
  { atOnce, onDone, onFailed }: Progress<T> & { atOnce: number },
): Promise<Outcomes<T>> {
  const outcomes: Outcomes<T> = { done: [], failed: [] };
  const waiting = ids.values();
  const fail = (id: string, error: unknown): undefined => {
    const failure = { id, code: error instanceof BusError ? error.code : "internal", message: describeError(error) };
    outcomes.failed.push(failure);
    onFailed?.(failure);
  };
  await Promise.all(Array.from({ length: atOnce }, async () => {
    for (const id of waiting) {
      const result = await work(id).catch((error: unknown) => fail(id, error));
      if (result === undefined) continue;
      outcomes.done.push(result);
      onDone?.(result);
    }
  }));
  return outcomes;
}
