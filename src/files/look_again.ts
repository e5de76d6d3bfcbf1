import { observe } from "./observe.ts";
import type { Pass } from "./pass.ts";
import { FILES, latest } from "./record/file.ts";
import { sightingOf } from "./record/tracked_agent.ts";
import { allSuspects, restamp, someSuspects, type Suspect } from "./record/watch_list.ts";

/**
 * Finds changes to the files that the calling agent watches. Unless `all` is set, it looks at a bounded number of them,
 * and at the rest only if it finds a change that nobody has recorded: formatters and checkouts change many at once.
 */
export async function lookAgain(pass: Pass, { all }: { all: boolean }): Promise<void> {
  const { draft, me } = pass;
  const foundAny = !all && await examine(pass, await pass.slow("some suspects", () => someSuspects(draft, me)) ?? []);
  if (all || foundAny) await examine(pass, await pass.slow("all suspects", () => allSuspects(draft, me)) ?? []);
}

/** Returns whether it has recorded a change. */
async function examine(pass: Pass, suspects: Suspect[]): Promise<boolean> {
  const { draft, me } = pass;
  let foundAny = false;
  for (const suspect of suspects) {
    if (draft.isFull) break;
    const known = await draft.get(FILES, [suspect.path]);
    if (!known || !sightingOf(known, me)) {
      await restamp(draft, me, suspect, undefined);
      continue;
    }
    const { n } = latest(known);
    const record = await observe(pass, suspect.path);
    foundAny ||= latest(record).n > n;
    await restamp(draft, me, suspect, record.stamp);
  }
  return foundAny;
}
