import * as v from "valibot";
import { type HerdrCommand, herdrPaneId } from "./command.ts";

type Text = string | null | undefined;

/** What herdr says of a pane, or of the agent in it. */
export interface HerdrPane {
  pane_id: string;
  terminal_id: string;
  workspace_id: string;
  tab_id: string;
  agent_status: string;
  agent?: Text;
  agent_session?: { value: string } | null;
  name?: Text;
  label?: Text;
  cwd?: Text;
  foreground_cwd?: Text;
  state_change_seq?: number | null;
  scroll?: { viewport_rows: number } | null;
}

/** All that a herdr server holds. */
export interface HerdrState {
  version: string;
  focused_workspace_id?: Text;
  workspaces: { workspace_id: string; number: number; label: string }[];
  tabs: { tab_id: string; workspace_id: string; label: string }[];
  panes: HerdrPane[];
  layouts: { tab_id: string; panes: { pane_id: string; rect: { width: number; height: number } }[] }[];
  agents: HerdrPane[];
}

const text = v.nullish(v.string());

/** The shape of a pane in a reply. */
export const PANE: v.GenericSchema<unknown, HerdrPane> = v.object({
  pane_id: v.string(),
  terminal_id: v.string(),
  workspace_id: v.string(),
  tab_id: v.string(),
  agent_status: v.string(),
  agent: text,
  agent_session: v.nullish(v.object({ value: v.string() })),
  name: text,
  label: text,
  cwd: text,
  foreground_cwd: text,
  state_change_seq: v.nullish(v.number()),
  scroll: v.nullish(v.object({ viewport_rows: v.number() })),
});

const LAYOUT = v.object({
  tab_id: v.string(),
  panes: v.array(v.object({ pane_id: v.string(), rect: v.object({ width: v.number(), height: v.number() }) })),
});

const STATE = v.object({
  type: v.literal("session_snapshot"),
  snapshot: v.object({
    version: v.string(),
    focused_workspace_id: text,
    workspaces: v.array(v.object({ workspace_id: v.string(), number: v.number(), label: v.string() })),
    tabs: v.array(v.object({ tab_id: v.string(), workspace_id: v.string(), label: v.string() })),
    panes: v.array(PANE),
    layouts: v.optional(v.array(LAYOUT), []),
    agents: v.array(PANE),
  }),
});

const PROCESSES = v.object({
  process_info: v.object({
    shell_pid: v.nullish(v.number()),
    foreground_process_group_id: v.nullish(v.number()),
    foreground_processes: v.optional(v.array(v.object({ pid: v.number(), name: v.string() })), []),
  }),
});

/** Asks for everything in one call. */
export async function getState(herdr: HerdrCommand): Promise<HerdrState> {
  return (await herdr.ask(STATE, "api", "snapshot")).snapshot;
}

/** Asks for one pane. The id that it had before a move finds it too. */
export async function getPane(herdr: HerdrCommand, id: string): Promise<HerdrPane> {
  return (await herdr.ask(v.object({ pane: PANE }), "pane", "get", herdrPaneId(id))).pane;
}

/** Asks for the program in a pane's foreground, and for the pane's first process. */
export async function getForeground(herdr: HerdrCommand, id: string): Promise<{ command?: string; pid?: number }> {
  const { process_info: info } = await herdr.ask(PROCESSES, "pane", "process-info", "--pane", herdrPaneId(id));
  const processes = info.foreground_processes;
  const leader = processes.find(({ pid }) => pid === info.foreground_process_group_id) ?? processes[0];
  return { command: leader?.name, pid: info.shell_pid ?? undefined };
}
