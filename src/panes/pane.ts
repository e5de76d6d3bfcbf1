import { adapterOf, MULTIPLEXERS, type MuxName } from "./adapters.ts";

/** Where a multiplexer's server listens. */
export interface ServerRef {
  host: string;
  mux: MuxName;
  socket: string;
}

/** One pane, for as long as it lives. The same id after a server restart is another pane. */
export interface PaneRef extends ServerRef {
  /** What tells this pane from an earlier one with its id: tmux's server pid, herdr's terminal id. "" if not known. */
  instance: string;
  id: string;
}

/** A string that is equal for two refs exactly when they name the same server address. */
export function serverKey(ref: ServerRef): string {
  return JSON.stringify([ref.host, ref.mux, ref.socket]);
}

/** A string that is equal for two refs exactly when all their fields are. */
export function paneKey(ref: PaneRef): string {
  return JSON.stringify([ref.host, ref.mux, ref.socket, ref.instance, ref.id]);
}

/** The key of a table that holds one entry for a pane's id, whichever run of its server that is from. */
export function paneIdKey(ref: PaneRef): [server: string, pane: string] {
  return [serverKey(ref), ref.id];
}

/** Whether two refs may name one pane: an instance that is not known contradicts no other. */
export function samePane(a: PaneRef, b: PaneRef): boolean {
  if (serverKey(a) !== serverKey(b)) return false;
  if (!a.instance || !b.instance) return a.id === b.id;
  return a.instance === b.instance && (a.id === b.id || adapterOf(a)?.keepsIdOnMove === false);
}

/** Whether `text` has the form of a raw pane id, such as `%7` or `w1:p3`. */
export function isPaneId(text: string): boolean {
  return MULTIPLEXERS.some(({ paneIdForm }) => paneIdForm.test(text));
}
