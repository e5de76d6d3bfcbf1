import { attributeFirstVersion, windowOfCutCall } from "../attribution.ts";
import { modifiedAt } from "../disk.ts";
import { observe } from "../observe.ts";
import type { Pass } from "../pass.ts";
import { ENDED_WINDOWS, RUNNING_CALLS, type RunningCall } from "../record/calls.ts";
import type { Draft } from "../record/draft.ts";
import { FILES } from "../record/file.ts";
import { changedPaths } from "../steps_of_call.ts";

/** Looks at the files that an unknown command has named, which may be in nobody's watch list. */
export async function recordMentions(pass: Pass, { mentions, from }: RunningCall): Promise<void> {
  for (const path of mentions) {
    const at = modifiedAt(path);
    if (at === undefined || at < from || pass.draft.isFull) continue;
    const record = await observe(pass, path);
    await attributeFirstVersion(pass, { path, record });
    pass.draft.set(FILES, [path], record);
  }
}

/** Takes a call off those that run. Its window is kept if it may have changed files that are not recorded yet. */
export function closeCall({ draft, me, now }: Pass, id: string, call: RunningCall): void {
  const { by, from, areas, gitRoots } = call;
  draft.delete(RUNNING_CALLS, [me.key, id]);
  // A directory may hold more files than one commit does.
  const unrecorded = call.steps.filter(({ type }) => draft.isFull || type === "remove" || type === "move");
  const mentions = [...call.mentions, ...unrecorded.flatMap(changedPaths)];
  if (areas.length + gitRoots.length + mentions.length === 0) return;
  draft.set(ENDED_WINDOWS, [now, me.key, from], { by, from, to: now, areas, mentions, gitRoots });
}

/** Closes the calls that were refused or cut short, and so had no hook after them. */
export async function closeAllCalls(pass: Pass): Promise<void> {
  for (const { key: [, id], value: call } of await pass.draft.list(RUNNING_CALLS, { prefix: [pass.me.key] })) {
    if (call.owner !== pass.owner) continue;
    for (const path of call.steps.flatMap(changedPaths)) if (!pass.draft.isFull) await observe(pass, path);
    closeCall(pass, id, call);
  }
}

/** Forgets the calls of a turn that ended with no event. */
export async function dropAllCalls({ draft, me }: Pass): Promise<void> {
  for (const { key, value } of await draft.list(RUNNING_CALLS, { prefix: [me.key] })) dropCall(draft, key[1], value);
}

/** Forgets a call that had no second hook. Nobody knows when it ended, so only a write leaves a window. */
export function dropCall(draft: Draft, id: string, call: RunningCall): void {
  const window = windowOfCutCall(call);
  draft.delete(RUNNING_CALLS, [call.by.key, id]);
  if (window.mentions.length > 0) draft.set(ENDED_WINDOWS, [window.to, call.by.key, window.from], window);
}
