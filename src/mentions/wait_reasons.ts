// Why a mention must wait in the outbox. Each reason is shown to its poster.
import { type Agent, MCP_KIND } from "../agents/registry/agent.ts";
import { findPaneName } from "../agents/identity/pane_names.ts";
import { deathOf, hasExited } from "../agents/status/liveness.ts";
import { agentInPane } from "../agents/registry/records.ts";
import { isStarting } from "../agents/control/starting.ts";
import { onlyWaits } from "../agents/registry/subagents.ts";
import { takesCommands } from "../panes/typing/keyboard.ts";
import type { PaneRef } from "../panes/pane.ts";
import type { PaneView } from "../panes/typing/pane_view.ts";
import type { Reader } from "../store/table.ts";
import { type MentionBus } from "./outbox.ts";
import { isProgramRecord, type Recipient } from "./recipient.ts";

/** Why what runs in a pane now may not be the recipient, or may not be ready. */
export async function occupantReason(
  reader: Reader,
  { env, policy }: MentionBus,
  place: PaneRef,
  agent: Agent | undefined,
): Promise<string | undefined> {
  if (!agent) {
    const paneName = await findPaneName(reader, place);
    if (!paneName) return "its pane no longer has a name";
    return hasExited(paneName, env) ? "its program has exited" : undefined;
  }
  const occupant = await agentInPane(reader, place, policy);
  if (!occupant || occupant.id === agent.id || hasExited(occupant, env)) return undefined;
  if (deathOf(agent, undefined, env)) return `it has ended, and its pane now belongs to ${occupant.id}`;
  return stateReason(occupant.state, occupant);
}

/** Why an agent in `state` cannot be typed to now. `busy` says that its screen shows a running turn. */
export function stateReason(
  state: string | undefined,
  agent: Agent | undefined,
  busy: boolean = false,
): string | undefined {
  // Its pane may show an editor, where a mention would be keystrokes.
  if (agent?.agent === MCP_KIND) return "it gets it with the result of its next muxbus tool";
  if (state === "blocked" && !busy) return "it is blocked, and gets it after its dialog is answered";
  if (!busy && (state !== "working" || onlyWaits(agent?.memory))) return undefined;
  return `it is working, and gets it ${agent?.hooked ? "at its next tool call" : "when it is idle"}`;
}

/** Why a pane, as it has just been seen, cannot take a mention. */
export function screenReason(
  paneView: PaneView,
  agent: Agent | undefined,
  { fromShell }: Recipient,
  now: number,
): string | undefined {
  const { info, reading } = paneView;
  if (agent && isStarting({ agent: agent.agent, silentMs: now - agent.updated }, paneView)) return "it is starting";
  const busy = reading.busy || info.agent?.status === "working";
  const reason = stateReason(paneView.state, agent, busy);
  if (reason || reading.draft !== undefined || info.agent) return reason;
  const doubtful = takesCommands(info.command) || (fromShell && !isProgramRecord(agent));
  return doubtful ? `its pane runs ${info.command}, which is not known to be an agent` : undefined;
}
