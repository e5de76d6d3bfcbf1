import type { Harness } from "../harnesses/harness.ts";
import type { FileEdit } from "../harnesses/setup.ts";
import { BusError } from "../platform/errors.ts";
import { statIfPresent } from "../platform/files.ts";
import { stateDir } from "../platform/state_dir.ts";
import { editsByHand, type HandEdits } from "./by_hand.ts";
import {
  applyChanges,
  type Change,
  describeFileError,
  missingFolders,
  readExactly,
  removeEmptyFolders,
} from "./changes.ts";
import { configDirectory, linkedNames, type SetupCaller } from "./locations.ts";
import { type Extras, readReceipt, receiptChange } from "./receipt.ts";
import { settingsFiles } from "./settings_files.ts";

/** A change to a file, in the words of a report. */
export interface ChangedFile {
  path: string;
  action: "create" | "update" | "remove";
  /** What is put in or taken out. */
  parts: string[];
  backup?: string;
}

/** What setup would do. Making a plan writes nothing. */
export interface Plan {
  edits: ChangedFile[];
  /** What is left to the user. */
  steps: string[];
  apply(): void;
  /** What the user must do by hand, in the files that cannot be written. */
  byHand?(): HandEdits;
}

const BACKUP = ".muxbus-bak";

/** Plans the setup of a coding agent. Throws `bad_settings` if any of its files cannot be understood. */
export function planInstall(harness: Harness, caller: SetupCaller, asked: Extras): Plan {
  const directory = configDirectory(harness, caller);
  const receipt = readReceipt(directory);
  const extras = { tmux: asked.tmux || receipt.tmux, mcp: asked.mcp || receipt.mcp };
  const stateDirs = [...new Set([...receipt.stateDirs, stateDir(caller.env)])];
  const kept = { ...extras, links: linkedNames(caller), stateDirs };
  const created = [...receipt.created];
  const [edits, changes, steps]: [ChangedFile[], Change[], string[]] = [[], [], []];
  for (const file of settingsFiles(harness, caller, extras)) {
    const { path, parts } = file;
    blamingFile(path, () => {
      const before = readExactly(path);
      file.check(before);
      const old = parts[0]?.blank === undefined ? undefined : readExactly(path + BACKUP);
      const known = old !== undefined || receipt.created.includes(path);
      const { text: after, changed } = rewrite(parts, before, (part, text) => {
        const added = part.add(text);
        return known && added !== undefined ? part.retire?.(added, old) ?? added : added;
      });
      if (after !== undefined) steps.push(...parts.flatMap((part) => part.advice?.(after) ?? []));
      if (after === before) return;
      const edit: ChangedFile = { path, action: before === undefined ? "create" : "update", parts: changed };
      if (before === undefined) created.push(...missingFolders(path), path);
      if (parts[0]?.blank !== undefined) {
        // The backup is the file without muxbus, even if an earlier run has edited it.
        const earlier = settingsFiles(harness, caller, receipt).find((each) => each.path === path) ?? file;
        const bare = known ? withoutParts(earlier.parts, before, old).text : before;
        changes.push({ path: path + BACKUP, before: old, after: bare, mode: statIfPresent(path)?.mode ?? undefined });
        if (bare !== undefined) edit.backup = path + BACKUP;
      }
      edits.push(edit);
      changes.push({ path, before, after });
    });
  }
  if (edits.length === 0) return { edits, steps, apply: () => {} };
  return {
    edits,
    steps: [...harness.setup.steps, ...steps],
    apply: () => applyChanges([receiptChange(directory, { created, ...kept }), ...changes].filter(changesText)),
    byHand: () => editsByHand(changes.filter(({ path }) => !path.endsWith(BACKUP))),
  };
}

/** Plans to take out what setup put in, and nothing else. */
export function planUninstall(harness: Harness, caller: SetupCaller): Plan {
  const directory = configDirectory(harness, caller);
  const { created, ...extras } = readReceipt(directory);
  const [edits, changes]: [ChangedFile[], Change[]] = [[], []];
  for (const { path, parts } of settingsFiles(harness, caller, extras)) {
    blamingFile(path, () => {
      const before = readExactly(path);
      const blank = parts[0]?.blank;
      const backup = blank === undefined ? undefined : readExactly(path + BACKUP);
      const { text, changed } = withoutParts(parts, before, backup);
      // A settings file is deleted only if setup is known to have made it.
      const after = text ?? (before === undefined || created.includes(path) ? undefined : blank);
      if (after !== before) edits.push({ path, action: after === undefined ? "remove" : "update", parts: changed });
      changes.push({ path, before, after }, { path: path + BACKUP, before: backup, after: undefined });
    });
  }
  const all = [...changes, receiptChange(directory)].filter(changesText);
  const apply = (): void => {
    applyChanges(all);
    removeEmptyFolders(created);
  };
  return { edits, steps: [], apply, byHand: () => editsByHand(all) };
}

/** Runs `work`, and reports any failure as a fault of the file at `path`. */
function blamingFile<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new BusError("bad_settings", `cannot use ${path}: ${describeFileError(error)}`, {
      hint: "it was left as it is, so put it right and run setup again",
    });
  }
}

/** The text of a file after some parts were put in or taken out, and the names of those that changed it. */
interface Rewrite {
  text: string | undefined;
  changed: string[];
}

function rewrite(
  parts: FileEdit[],
  start: string | undefined,
  step: (part: FileEdit, text?: string) => string | undefined,
): Rewrite {
  return parts.reduce<Rewrite>(({ text, changed }, part) => {
    const next = step(part, text);
    return { text: next, changed: next === text ? changed : [...changed, part.name] };
  }, { text: start, changed: [] });
}

function withoutParts(parts: FileEdit[], start: string | undefined, original: string | undefined): Rewrite {
  const { text, changed } = rewrite(
    parts.toReversed(),
    start,
    (part, text) => text === undefined ? text : part.remove(text, original),
  );
  return { text, changed: changed.toReversed() };
}

function changesText({ before, after }: Change): boolean {
  return before !== after;
}
