import {
  NEAREST_PROGRAM_MARKS,
  PID_VARIABLES_AFTER_PANE,
  PID_VARIABLES_BEFORE_PANE,
} from "../../harnesses/variables.ts";
import { adapterOf } from "../../panes/adapters.ts";
import type { PaneRef } from "../../panes/pane.ts";
import { PID_VARIABLES } from "../../platform/caller_variables.ts";
import { firstSet } from "../../platform/env.ts";
import type { Caller } from "../../platform/process/caller.ts";
import type { Identity } from "./identity.ts";
import { firstProcessOf, isProgram } from "./origin.ts";

/** What tells a holder from others of its name. */
export interface HolderPid {
  fields: Pick<Identity, "pid" | "pane" | "paneProcess">;
  /** The rule that gave it, in words for a person. */
  source: string;
  /** An agent's hooks find the same pid as its shell commands, although the two are started in different ways. */
  sharedWithHooks: boolean;
}

/** The pid that stays the same across a caller's commands. A client of the socket has only the one that it `gives`. */
export function holderPidOf(caller: Caller, pane: PaneRef | undefined, gives: string | undefined): HolderPid {
  if (gives) return { fields: { pid: gives }, source: "the request's pid", sharedWithHooks: true };
  const variable = firstSet(caller.env, ...PID_VARIABLES, ...PID_VARIABLES_BEFORE_PANE);
  if (variable) return { fields: { pid: variable.value }, source: `$${variable.name}`, sharedWithHooks: true };
  if (pane) {
    const fields = { pid: pane.id, pane, ...paneProcessOf(caller, pane) };
    return { fields, source: `$${adapterOf(pane)?.variables.pane}`, sharedWithHooks: true };
  }
  const [pid, source] = pidOutsidePanes(caller);
  return { fields: { pid: String(pid) }, source, sharedWithHooks: false };
}

// A pane's first process outlives a move and a live handoff of its server, but not a restart.
function paneProcessOf(caller: Caller, pane: PaneRef): Pick<Identity, "paneProcess"> {
  const first = pane.instance ? undefined : firstProcessOf(caller, pane);
  return first ? { paneProcess: `${first.pid} ${first.started}` } : {};
}

function pidOutsidePanes(caller: Caller): [pid: string | number, source: string] {
  // A coding agent may start each shell command in a process session of its own, whose leader changes every time.
  const agent = firstSet(caller.env, ...PID_VARIABLES_AFTER_PANE)?.value ??
    (firstSet(caller.env, ...NEAREST_PROGRAM_MARKS) && caller.processes().slice(1).find(isProgram)?.pid);
  if (agent) return [agent, "the coding agent"];
  const [own] = caller.processes();
  if (own?.session) return [own.session, "the session leader"];
  // Where the system names no process session, the calling shell still outlives this command.
  if (own && own.parent > 1) return [own.parent, "the parent process"];
  return caller.pid === undefined ? ["", ""] : [caller.pid, "this process"];
}
