import { type PaneRef, samePane } from "../../panes/pane.ts";

/** Who writes a message or holds a lease. Parts that do not apply are "". */
export interface Identity {
  name: string;
  job: string;
  run: string;
  /** Any text that tells two agents of one name apart. */
  pid: string;
  /** On a shared store, the machine on which that pid has its meaning. */
  host?: string;
  /** The pane, if `pid` is its id: every server has a pane of that id. */
  pane?: PaneRef;
  /** The pid and start time of that pane's first process, where the pane's variables do not show a restart. */
  paneProcess?: string;
  /** The names that its record had before, under which it may still hold leases. */
  formerNames?: string[];
}

/** `name#pid`, or `job (run)`. */
export function formatIdentity({ name, run, pid, host }: Identity): string {
  return run ? `${name} (${run})` : pid ? `${name}#${pid}${host ? `@${host}` : ""}` : name;
}

/** Whether `caller` is the holder that was `stored`. A part that either lacks, as older leases do, is not compared. */
export function sameHolder(caller: Identity, stored: Identity): boolean {
  return answersTo(caller, stored.name) && caller.job === stored.job && caller.run === stored.run &&
    (["pid", "host", "paneProcess"] as const).every((part) => agree(caller[part], stored[part])) &&
    (!caller.pane || !stored.pane || samePane(caller.pane, stored.pane));
}

/** Whether `name` is the caller's, or was before a rename. */
export function answersTo(caller: Identity, name: string): boolean {
  return caller.name === name || (caller.formerNames?.includes(name) ?? false);
}

function agree(a: string | undefined, b: string | undefined): boolean {
  return a === b || !a || !b;
}
