import { join } from "node:path";
import type { Env } from "../platform/env.ts";
import { BusError } from "../platform/errors.ts";
import { statIfPresent } from "../platform/files.ts";
import { stateDir } from "../store/state_dir.ts";
import type { Harness } from "../harnesses/harness.ts";
import { allowParts } from "./allow_list.ts";
import {
  applyChanges,
  type Change,
  describeFileError,
  missingFolders,
  readExactly,
  removeEmptyFolders,
} from "./changes.ts";
import { hooksPart } from "./hooks.ts";
import { type FileEdit, ownFile } from "./file_edit.ts";
import { configDirectory, isMuxbus } from "./places.ts";
import { PLUGIN } from "./plugin.ts";
import { readReceipt, receiptChange } from "./receipt.ts";
import { sandboxPart } from "./sandbox.ts";
import { SKILL } from "./skill.ts";

/** A change to a file, in the words of a report. */
export interface Edit {
  path: string;
  action: "create" | "update" | "remove";
  /** What is put in or taken out. */
  parts: string[];
  backup?: string;
}

/** What setup would do. Making a plan writes nothing. */
export interface Plan {
  edits: Edit[];
  /** What is left to the user. */
  steps: string[];
  apply(): void;
}

/** One of an agent's files, and the parts that belong in it. */
export interface Target {
  path: string;
  parts: FileEdit[];
}

const BACKUP = ".muxbus-bak";

/** The files that wire an agent. */
export function targetsOf(harness: Harness, env: Env, tmux: boolean): Target[] {
  const { hooks, plugin, allow, sandbox, skills } = harness.wiring;
  const setupOptions = {
    kind: harness.kind,
    tmux,
    isMuxbus: (program: string): boolean => isMuxbus(program, env),
  };
  const parts = [
    ...hooks ? [hooksPart(hooks, setupOptions)] : [],
    ...plugin ? [ownFile("plugin", plugin, PLUGIN)] : [],
    ...allowParts(allow, setupOptions),
    ...sandbox ? [sandboxPart(sandbox, stateDir(env))] : [],
    ownFile("skill", `${skills}/muxbus/SKILL.md`, SKILL),
  ];
  return [...new Set(parts.map(({ file }) => file))].map((file) => ({
    path: join(configDirectory(harness, env), file),
    parts: parts.filter((part) => part.file === file),
  }));
}

/** Plans the wiring of an agent. Throws `bad_settings` if any of its files cannot be understood. */
export function planInstall(harness: Harness, env: Env, allowTmux: boolean): Plan {
  const directory = configDirectory(harness, env);
  const receipt = readReceipt(directory);
  const tmux = allowTmux || receipt.tmux;
  const created = [...receipt.created];
  const [edits, changes, steps]: [Edit[], Change[], string[]] = [[], [], []];
  for (const target of targetsOf(harness, env, tmux)) {
    const { path, parts } = target;
    blamingFile(path, () => {
      const before = readExactly(path);
      const { text: after, changed } = rewrite(parts, before, (part, text) => part.add(text));
      if (after !== undefined) steps.push(...parts.flatMap((part) => part.advice?.(after) ?? []));
      if (after === before) return;
      const edit: Edit = { path, action: before === undefined ? "create" : "update", parts: changed };
      if (before === undefined) created.push(...missingFolders(path), path);
      if (parts[0]?.blank !== undefined) {
        // The backup is the file without muxbus, also when an earlier run has been at it.
        const old = readExactly(path + BACKUP);
        const earlier = targetsOf(harness, env, receipt.tmux).find((each) => each.path === path) ?? target;
        const known = old !== undefined || receipt.created.includes(path);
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
    steps: [...harness.wiring.steps, ...steps],
    apply: () => applyChanges([receiptChange(directory, { created, tmux }), ...changes].filter(isReal)),
  };
}

/** Plans to take out what setup put in, and nothing else. */
export function planUninstall(harness: Harness, env: Env): Plan {
  const directory = configDirectory(harness, env);
  const { created, tmux } = readReceipt(directory);
  const [edits, changes]: [Edit[], Change[]] = [[], []];
  for (const { path, parts } of targetsOf(harness, env, tmux)) {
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
  const apply = (): void => {
    applyChanges([...changes, receiptChange(directory)].filter(isReal));
    removeEmptyFolders(created);
  };
  return { edits, steps: [], apply };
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

function isReal({ before, after }: Change): boolean {
  return before !== after;
}
