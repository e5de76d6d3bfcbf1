import type { Agent } from "../agents/registry/agent.ts";
import { paneKey, type PaneRef } from "../panes/pane.ts";

/** Somebody a mention can go to: a registered agent, or a pane that has only told its name. */
export interface Recipient {
  /** What its mentions are filed under. */
  address: string;
  /** What to call it. */
  name: string;
  /** The id of its record, if it has one. */
  agent?: string;
  place?: PaneRef;
  /** It told its name from a plain shell, so whatever runs there now may be anything. */
  fromShell?: boolean;
}

/** The address of a registered agent. It follows the agent to another pane. */
export function agentAddress(id: string): string {
  return `agent ${id}`;
}

/** The address of a pane that has no record. */
export function paneAddress(pane: PaneRef): string {
  return `pane ${paneKey(pane)}`;
}

/** Whether a record is known to be a program's. One that a person made with `thread register` is not. */
export function isProgramRecord(agent: Agent | undefined): boolean {
  return Boolean(agent?.process || agent?.agent || agent?.hooked);
}

/** `bob (%3)`. */
export function describeRecipient({ name, place }: Recipient): string {
  return place && place.id !== name ? `${name} (${place.id})` : name;
}
