import type { Agent } from "../rig/agent.ts";
import type { View } from "../rig/view.ts";

/** Writes bytes to the agent's terminal. */
export const writes = (bytes: string) => async (agent: Agent) => {
  await agent.tmux.run("send-keys", "-t", agent.pane, "-l", bytes);
};

/** The input box in a pane that the person has left. */
export function unfocused(shows: View["shows"]): View {
  return { name: "unfocused", open: writes("\x1b[O"), shows, close: writes("\x1b[I"), reads: "box" };
}

/** The draft in vi, which `key` opens. */
export function editor(key: string): View {
  return { name: "editor", open: [key], shows: /^~\s*\n~/m, close: writes(":q\r"), reads: "unknown" };
}

/** The shell, after Ctrl-Z. */
export const SUSPENDED: View = {
  name: "suspended",
  open: ["C-z"],
  shows: /Stopped[^]*\$/,
  close: writes("fg\r"),
  reads: "unknown",
};
