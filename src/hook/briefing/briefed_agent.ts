import type { SessionMemory } from "../../agents/registry/session_memory.ts";
import { agentAddress, paneAddress } from "../../mentions/recipient.ts";
import type { PaneRef } from "../../panes/pane.ts";
import type { Env } from "../../platform/env.ts";
import type { Message } from "../../threads/message.ts";

/** An agent that can be told something now. */
export interface BriefedAgent {
  id: string;
  place: PaneRef | undefined;
  memory: SessionMemory;
  env: Env;
}

/** What an agent was told, if anything, and its memory afterwards. */
export interface BriefingResult {
  text?: string;
  memory: SessionMemory;
}

/** The addresses under which an agent's mentions are filed. */
export function addressesOf({ id, place }: BriefedAgent): string[] {
  return [agentAddress(id), ...(place ? [paneAddress(place)] : [])];
}

/** Whether a message goes to an agent as a mention. */
export function isMentionedIn(briefed: BriefedAgent, { mentioned = [] }: Message): boolean {
  return addressesOf(briefed).some((address) => mentioned.includes(address));
}
