import { AGENT_SESSION_VARIABLES } from "../../harnesses/variables.ts";
import { currentPane } from "../../panes/current_pane.ts";
import type { PaneRef } from "../../panes/pane.ts";
import { JOB_VARIABLES, NAME_VARIABLES, THREAD_VARIABLES } from "../../platform/caller_variables.ts";
import { type Env, firstSet, setting } from "../../platform/env.ts";
import { MAX_NAME, withinLimit } from "../../platform/limits.ts";
import { lastPathPart } from "../../platform/text.ts";

/** What a request says of its caller, which outranks the caller's variables. */
export interface CallerFlags {
  as?: string;
  /** What tells it from others of its name, for a client of the socket. */
  pid?: string;
  thread?: string;
  /** The session of its coding agent, as a hook's payload gives it. */
  session?: string;
}

/** A caller's name, and the rule that gave it in words for a person. */
export interface Name {
  name: string;
  nameSource: string;
  /** Set if the name is that of a job: the id of the job run, which may be "". */
  run?: string;
}

/** What a caller's flags and variables say of it. */
export interface Declaration {
  given: Name | undefined;
  pane: PaneRef | undefined;
  session: string | undefined;
  thread: string | undefined;
}

/** The first step of `resolveCaller`, and all that is known of a caller where no store can be read. */
export function declarationOf(env: Env, flags: CallerFlags = {}): Declaration {
  const given = givenName(env, flags.as?.trim());
  if (given) withinLimit("the name", given.name, MAX_NAME);
  return {
    given,
    pane: currentPane(env),
    session: flags.session || firstSet(env, "MUXBUS_SESSION", ...AGENT_SESSION_VARIABLES)?.value,
    thread: flags.thread?.trim() || firstSet(env, ...THREAD_VARIABLES)?.value,
  };
}

function givenName(env: Env, as: string | undefined): Name | undefined {
  if (as) return { name: as, nameSource: "--as" };
  const job = firstSet(env, ...JOB_VARIABLES);
  if (job) {
    const run = setting(env, "RUN_ID") ?? lastPathPart(setting(env, "RUN_DIR", "BERMUDA") ?? "");
    return {
      name: withinLimit("the job's id", job.value, MAX_NAME),
      nameSource: `$${job.name}`,
      run: withinLimit("the run's id", run, MAX_NAME),
    };
  }
  const variable = firstSet(env, ...NAME_VARIABLES);
  return variable && { name: variable.value, nameSource: `$${variable.name}` };
}
