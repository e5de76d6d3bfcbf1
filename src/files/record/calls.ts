import { DAY } from "../../platform/duration.ts";
import type { Table } from "../../store/table.ts";
import type { FileStep } from "../step.ts";
import type { Author } from "./file.ts";

/** A time in which an agent ran a command that may have changed files without saying which. */
export interface Window {
  by: Author;
  from: number;
  /** Absent while the call runs. */
  to?: number;
  /** The directories anywhere in which it may have changed files. */
  areas: string[];
  /** The files that its words name. */
  mentions: string[];
  /** The worktrees in which it ran a git command that may commit, or move the branch. */
  gitRoots: string[];
}

/** A step with the number of the latest change before its call: of `path`, and then of `to`. */
export type BegunStep = FileStep & { before: number[] };

/** A tool call between its two hooks. */
export interface RunningCall extends Window {
  /** The subagent or nested session that makes the call, or "" for the agent itself. */
  owner: string;
  steps: BegunStep[];
}

/** The calls that run, by the agent's key and the call's id. */
export const RUNNING_CALLS: Table<[agent: number, call: string], RunningCall> = { name: "file-call" };

/** The windows that have ended, by the time of their end. A change may be found long after it was made. */
export const ENDED_WINDOWS: Table<[to: number, agent: number, from: number], Window> = { name: "file-window" };

/** How long they are kept. */
export const WINDOWS_KEPT_MS: number = DAY;
