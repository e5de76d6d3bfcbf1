import { describeError } from "../platform/errors.ts";
import type { Harness } from "../harnesses/harness.ts";
import { readExactly } from "./changes.ts";
import { configDirectory, isInstalled, type SetupCaller } from "./locations.ts";
import { readReceipt } from "./receipt.ts";
import { settingsFiles } from "./settings_files.ts";

/** The state of one edit that setup makes. */
export interface PartStatus {
  /** `hooks`, `plugin`, `allow-list`, `sandbox`, `skill` or `skill for leads`. */
  name: string;
  path: string;
  /** `missing` means that `muxbus setup` would change it: it is absent, incomplete or out of date. */
  state: "wired" | "missing" | "unreadable";
  /** Why it is unreadable. */
  problem?: string;
}

/** What is wired for an agent, and what is not. */
export interface SetupStatus {
  installed: boolean;
  directory: string;
  /** Every part is wired. */
  wired: boolean;
  parts: PartStatus[];
  /** What setup cannot put right by itself, such as hooks that are switched off. */
  advice: string[];
  /** The shell lines that its files make it run to reach `muxbus hook`. */
  hookCommands: string[];
}

/** Compares a coding agent's files with what setup would write. It writes nothing and runs nothing. */
export function setupStatus(harness: Harness, caller: SetupCaller): SetupStatus {
  const directory = configDirectory(harness, caller);
  const [advice, hookCommands]: [string[], string[]] = [[], []];
  const parts = settingsFiles(harness, caller, readReceipt(directory)).flatMap(({ path, parts, check }) =>
    parts.flatMap((part): PartStatus[] => {
      try {
        const text = readExactly(path);
        check(text);
        const wired = part.add(text);
        if (wired === undefined) return [];
        advice.push(...part.advice?.(wired) ?? []);
        if (text !== undefined) hookCommands.push(...part.hookCommands?.(text) ?? []);
        return [{ name: part.name, path, state: wired === text ? "wired" : "missing" }];
      } catch (error) {
        return [{ name: part.name, path, state: "unreadable", problem: describeError(error) }];
      }
    })
  );
  const wired = parts.every(({ state }) => state === "wired");
  return { installed: isInstalled(harness, caller), directory, wired, parts, advice, hookCommands };
}
