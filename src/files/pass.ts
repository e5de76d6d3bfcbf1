import type { Agent } from "../agents/registry/agent.ts";
import type { Worktree } from "../platform/worktree.ts";
import type { Disk } from "./disk.ts";
import type { Herd } from "./herd.ts";
import type { Draft } from "./record/draft.ts";
import type { TrackedAgent } from "./record/tracked_agent.ts";

/** Where an agent works. */
export interface Site {
  /** Its real working directory. */
  cwd: string;
  worktree: Worktree | undefined;
}

/** What it takes to look at files and bring their records up to date. */
export interface Observer {
  draft: Draft;
  disk: Disk;
  herd: Herd;
  /** The time, by the clock that also dates files. */
  now: number;
  /** The agent whose hook looks, if one does. */
  me?: TrackedAgent;
}

/** One pass of a hook call over the file record. The call makes a second if the record has moved on before its commit. */
export interface Pass extends Observer, Site {
  /** The calling agent, in the file record and in the registry. */
  me: TrackedAgent;
  agent: Pick<Agent, "id" | "formerIds" | "place">;
  /** The subagent or nested session that the call is from, or "" for the agent itself. */
  owner: string;
  /**
   * Does slow work, such as running git, in the first pass, and gives its result again in the second. The second holds
   * the writers' lock, so it gets undefined for work that the first did not do.
   */
  slow<T>(name: string, work: () => T | Promise<T>): Promise<T | undefined>;
}

/** The directory that an agent's work is expected to stay in. */
export function areaOf({ cwd, worktree }: Site): string {
  return worktree?.root ?? cwd;
}
