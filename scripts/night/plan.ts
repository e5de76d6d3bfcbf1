// What the driver and the stand-ins agree on.

/** The variable that holds the plan, as JSON. */
export const PLAN_VARIABLE = "NIGHT_PLAN";

/**
 * No sender can close the gap between its last look and its paste. So a draft or a dialog opens only this long into a
 * turn, which is longer than any stop of the daemon, and no key that lands there needs an excuse.
 */
export const CALM_MS = 3500;

/** The terms of one night. */
export interface Plan {
  seed: number;
  agents: number;
  /** The paths of the history and of the shared repository. */
  history: string;
  repository: string;
  /** A file that is locked while an agent changes the repository, and while the driver harms an agent. */
  lock: string;
  /** Files that exist once the agents are to begin working, and to stop. */
  evening: string;
  morning: string;
}

/** The name of an agent. Numbers wrap around. */
export function agentName({ agents }: Plan, number: number): string {
  return `agent${number % agents}`;
}

/** The names of the repository's files: one for every two agents. */
export function fileNames({ agents }: Plan): string[] {
  return Array.from({ length: Math.ceil(agents / 2) }, (_, number) => `part${number}.txt`);
}

/** The marks in each file of the repository, or in one. */
export function readMarks(plan: Plan, only?: string): Record<string, string[]> {
  const files = only ? [only] : fileNames(plan);
  return Object.fromEntries(
    files.map((file) => [file, Deno.readTextFileSync(`${plan.repository}/${file}`).split("\n").filter(Boolean)]),
  );
}

/** Runs `work` under the lock, so that no change to a file is cut off from its line in the history. */
export async function underLock<T>({ lock }: Plan, work: () => T | Promise<T>): Promise<T> {
  using file = await Deno.open(lock, { create: true, write: true });
  await file.lock(true);
  try {
    return await work();
  } finally {
    // Closing alone would leave the lock with a child that is only starting.
    file.unlockSync();
  }
}
