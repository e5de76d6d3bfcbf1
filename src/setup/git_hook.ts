import { join } from "node:path";
import { BusError } from "../platform/errors.ts";
import { statIfPresent } from "../platform/files.ts";
import { applyChanges, linkTarget, missingFolders, readExactly, removeEmptyFolders } from "./changes.ts";
import type { ChangedFile, Plan } from "./plan.ts";

// Only exit 1 says that a file is claimed, so a muxbus that is gone or crashes stops no commit.
const GUARD = "if command -v muxbus >/dev/null 2>&1; then muxbus guard --staged || [ $? -ne 1 ] || exit 1; fi" +
  " # muxbus setup --git\n";
const KEPT = ".before-muxbus";
const WRAPPER = `#!/bin/sh\n${GUARD}if [ -x "$0${KEPT}" ]; then exec "$0${KEPT}" "$@"; fi\n`;
const MADE_FOLDER = "# muxbus made this folder.\n";
const MADE_SCRIPT = "# muxbus made this script.\n";
const SHELL_LINE = /^#! ?\S*\/(env +(-S +)?)?(ba|da|k|z)?sh( [^\r\n]*)?\n/;
const NOTHING: Plan = { edits: [], steps: [], apply: () => {} };

/** Whether a script holds the guard. */
export function hasGuard(path: string): boolean {
  return scriptAt(path)?.includes(GUARD) ?? false;
}

/**
 * Plans the guard. A shell script gets one more line, since hook managers go by a script's name and folder. Any other
 * hook is renamed, and run after the guard.
 */
export function planGitInstall(path: string): Plan {
  const before = scriptAt(path);
  if (before?.includes(GUARD)) {
    return isExecutable(path) ? NOTHING : plan(path, "update", () => Deno.chmodSync(path, 0o755));
  }
  const shellLine = SHELL_LINE.exec(before ?? "")?.[0];
  if (before && shellLine && isExecutable(path) && !linkTarget(path)) {
    const after = shellLine + GUARD + before.slice(shellLine.length);
    return plan(path, "update", () => applyChanges([{ path, before, after }]));
  }
  const after = WRAPPER + MADE_FOLDER.repeat(missingFolders(path).length);
  const write = (): void => applyChanges([{ path, before: undefined, after, mode: 0o755 }]);
  if (!exists(path)) return plan(path, "create", write);
  if (exists(path + KEPT)) {
    throw new BusError("hook_in_the_way", `both ${path} and ${path + KEPT} exist`, {
      hint: "delete the one that you no longer need",
    });
  }
  return {
    edits: [{ path, action: "update", parts: ["guard"], backup: path + KEPT }],
    steps: [`your hook runs after the guard as pre-commit${KEPT}; check that it does not depend on its own name`],
    apply(): void {
      Deno.renameSync(path, path + KEPT);
      try {
        write();
      } catch (error) {
        Deno.renameSync(path + KEPT, path);
        throw error;
      }
    },
  };
}

/** Plans the guard in a script that a hook manager hands to `sh`, whatever its mode and its first line. */
export function planScriptInstall(path: string): Plan {
  const before = readExactly(path);
  if (before?.includes(GUARD)) return NOTHING;
  const after = before === undefined ? `${GUARD}${MADE_SCRIPT}` : before.replace(/^(#!.*\n)?/, (line) => line + GUARD);
  return {
    ...plan(path, before === undefined ? "create" : "update", () => applyChanges([{ path, before, after }])),
    steps: ["commit that script; it does nothing for those who have no muxbus"],
  };
}

/** Plans to take the guard out, and to put back the hook that was there. */
export function planGitUninstall(path: string): Plan {
  const before = scriptAt(path);
  if (!before?.includes(GUARD)) return NOTHING;
  if (before === GUARD + MADE_SCRIPT) return plan(path, "remove", () => Deno.removeSync(path));
  if (before.replaceAll(MADE_FOLDER, "") !== WRAPPER) {
    const after = before.replace(GUARD, "").replace(MADE_SCRIPT, "");
    return plan(path, "update", () => applyChanges([{ path, before, after }]));
  }
  if (exists(path + KEPT)) return plan(path, "update", () => Deno.renameSync(path + KEPT, path));
  return plan(path, "remove", () => {
    Deno.removeSync(path);
    removeEmptyFolders(before.split(MADE_FOLDER).slice(1).map((_, depth) => join(path, "../".repeat(depth + 1))));
  });
}

function plan(path: string, action: ChangedFile["action"], apply: () => void): Plan {
  return { edits: [{ path, action, parts: ["guard"] }], steps: [], apply };
}

/** The text of a hook, if it has any. */
export function scriptAt(path: string): string | undefined {
  try {
    return readExactly(path);
  } catch {
    // A compiled hook.
    return undefined;
  }
}

function exists(path: string): boolean {
  return linkTarget(path) !== undefined || statIfPresent(path) !== undefined;
}

/** Whether git would run the hook at `path`. */
export function isExecutable(path: string): boolean {
  return ((statIfPresent(path)?.mode ?? 0) & 0o100) !== 0;
}
