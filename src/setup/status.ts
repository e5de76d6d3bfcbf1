import type { Env } from "../platform/env.ts";
import { describeError } from "../platform/errors.ts";
import type { Harness } from "../harnesses/harness.ts";
import { readExactly } from "./changes.ts";
import { configDirectory, isInstalled } from "./places.ts";
import { targetsOf } from "./plan.ts";
import { readReceipt } from "./receipt.ts";

/** How one part of an agent's wiring stands. */
export interface PartStatus {
  /** `hooks`, `plugin`, `allow-list`, `sandbox` or `skill`. */
  name: string;
  path: string;
  /** `missing` means that `muxbus setup` would change it: it is absent, incomplete or out of date. */
  state: "wired" | "missing" | "unreadable";
  /** Why it is unreadable. */
  problem?: string;
}

/** What is wired for an agent, and what is not. */
export interface WiringStatus {
  installed: boolean;
  directory: string;
  /** Every part is wired. */
  wired: boolean;
  parts: PartStatus[];
  /** What setup cannot put right by itself, such as hooks that are switched off. */
  advice: string[];
}

/** Looks at an agent's wiring. It writes nothing and runs nothing. */
export function wiringStatus(harness: Harness, env: Env): WiringStatus {
  const directory = configDirectory(harness, env);
  const advice: string[] = [];
  const parts = targetsOf(harness, env, readReceipt(directory).tmux).flatMap(({ path, parts }) =>
    parts.flatMap((part): PartStatus[] => {
      try {
        const text = readExactly(path);
        const wired = part.add(text);
        if (wired === undefined) return [];
        advice.push(...part.advice?.(wired) ?? []);
        return [{ name: part.name, path, state: wired === text ? "wired" : "missing" }];
      } catch (error) {
        return [{ name: part.name, path, state: "unreadable", problem: describeError(error) }];
      }
    })
  );
  const wired = parts.every(({ state }) => state === "wired");
  return { installed: isInstalled(harness, env), directory, wired, parts, advice };
}
