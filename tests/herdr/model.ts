import type { Pane, Status } from "./server.ts";

/** An agent that herdr has detected. */
export interface Detected {
  /** Absent while herdr lists a named agent whose program it has not found. */
  kind?: string;
  status: string;
  seq: number;
  name?: string;
  session?: string;
}

/** A workspace. `panes` and `tabs` count the ids that it has given out. */
export interface Workspace {
  id: string;
  label: string;
  panes: number;
  tabs: number;
}

/** A pane, whose terminal is the tmux pane `screen`. */
export interface ModelPane extends Pane {
  /** The ids that it had before it moved. */
  former: string[];
  label?: string;
  agent?: Detected;
  scrolledBack?: boolean;
  /** Its share of its tab, once it has been part of a split. Its terminal keeps its size. */
  rect?: { width: number; height: number };
}

/** A refusal, by herdr's code for it. */
export class Refused extends Error {}

/** The height of every pane. */
export const ROWS = 50;

const WHOLE_TAB = { width: 200, height: ROWS };
const DIGITS = "123456789ABCDEFGHJKMNPQRSTVWXYZ0";

/** What a herdr server holds, and how it gives out ids. */
export class Model {
  version = "0.8.2";
  workspaces: Workspace[] = [];
  tabs: { id: string; workspace: string; label: string }[] = [];
  panes: ModelPane[] = [];
  focused: ModelPane | undefined;
  #workspaces = 0;
  #terminals = 0;
  #changes = 0;

  addWorkspace(label: string): Workspace {
    this.workspaces.push({ id: `w${DIGITS[this.#workspaces++]}`, label, panes: 0, tabs: 0 });
    return this.workspaces.at(-1)!;
  }

  addTab(workspace: string, label?: string): string {
    const number = ++this.workspace(workspace).tabs;
    this.tabs.push({ id: `${workspace}:t${number}`, workspace, label: label ?? String(number) });
    return this.tabs.at(-1)!.id;
  }

  addPane(tab: string, cwd: string): ModelPane {
    const pane = { ...this.#place(tab), former: [], terminal: this.#newTerminal(), screen: "", cwd };
    this.panes.push(pane);
    this.focused ??= pane;
    return pane;
  }

  /** Gives half of a pane to a new one. */
  split(pane: ModelPane, direction: string, cwd: string): ModelPane {
    const { width, height } = pane.rect ?? WHOLE_TAB;
    pane.rect = direction === "right" ? { width: width >> 1, height } : { width, height: height >> 1 };
    return Object.assign(this.addPane(pane.tab, cwd), { rect: pane.rect });
  }

  /** The number of a change of status. All agents share one series. */
  nextChange(): number {
    return ++this.#changes;
  }

  workspace(id: string): Workspace {
    return this.workspaces.find((each) => each.id === id) ?? refuse("workspace_not_found");
  }

  /** As the `pane` commands look one up. */
  pane(id: string): ModelPane {
    return this.panes.find((pane) => pane.id === id || pane.former.includes(id)) ?? refuse("pane_not_found");
  }

  /** As the `agent` commands look one up. */
  agent(target: string): ModelPane {
    return this.panes.find((pane) => pane.agent && [pane.id, pane.agent.name].includes(target)) ??
      refuse("agent_not_found");
  }

  setStatus(pane: ModelPane, status: Status): void {
    const agent = pane.agent!;
    if (status === agent.status || (agent.status === "done" && status === "idle")) return;
    agent.status = status === "idle" && pane.tab !== this.focused?.tab ? "done" : status;
    agent.seq = this.nextChange();
  }

  move(pane: ModelPane, tab: string): void {
    pane.former.push(pane.id);
    Object.assign(pane, this.#place(tab));
    this.#dropEmpty();
  }

  closePanes(chosen: (pane: ModelPane) => boolean): void {
    this.panes = this.panes.filter((pane) => !chosen(pane));
    this.#dropEmpty();
  }

  /** Panes keep their ids and get new terminals, and the ids of closed workspaces come back. */
  replaceServer({ keepsPrograms }: { keepsPrograms: boolean }): void {
    this.#workspaces = Math.max(0, ...this.workspaces.map(({ id }) => DIGITS.indexOf(id[1]!) + 1));
    this.#changes = 0;
    for (const pane of this.panes) {
      Object.assign(pane, { terminal: this.#newTerminal(), former: [] });
      if (keepsPrograms && pane.agent) pane.agent.seq = 0;
      // herdr reopens the agents whose sessions it knows.
      else pane.agent = pane.agent?.session ? { ...pane.agent, name: undefined, seq: 0 } : undefined;
    }
  }

  paneJson(pane: ModelPane) {
    const scroll = { offset_from_bottom: pane.scrolledBack ? 1 : 0, viewport_rows: ROWS };
    return { ...this.#common(pane), label: pane.label, scroll };
  }

  agentJson(pane: ModelPane) {
    return { ...this.#common(pane), name: pane.agent!.name, state_change_seq: pane.agent!.seq };
  }

  snapshotJson() {
    return {
      version: this.version,
      protocol: 20,
      focused_workspace_id: this.workspaces[0]?.id,
      workspaces: this.workspaces.map(({ id, label }, index) => ({ workspace_id: id, number: index + 1, label })),
      tabs: this.tabs.map(({ id, workspace, label }) => ({ tab_id: id, workspace_id: workspace, label })),
      panes: this.panes.map((pane) => this.paneJson(pane)),
      layouts: this.tabs.map(({ id }) => ({
        tab_id: id,
        panes: this.panes.filter(({ tab }) => tab === id).map(({ id, rect = WHOLE_TAB }) => ({ pane_id: id, rect })),
      })),
      agents: this.panes.filter((pane) => pane.agent).map((pane) => this.agentJson(pane)),
    };
  }

  #place(tab: string): Pick<Pane, "id" | "workspace" | "tab"> {
    const workspace = this.workspace(tab.split(":")[0]!);
    return { id: `${workspace.id}:p${DIGITS[workspace.panes++]}`, workspace: workspace.id, tab };
  }

  #newTerminal(): string {
    return `term_${(0xa000 + this.#terminals++).toString(16)}`;
  }

  // A tab and a workspace go with their last pane.
  #dropEmpty(): void {
    this.tabs = this.tabs.filter(({ id }) => this.panes.some(({ tab }) => tab === id));
    this.workspaces = this.workspaces.filter(({ id }) => this.panes.some(({ workspace }) => workspace === id));
    if (!this.panes.includes(this.focused!)) this.focused = this.panes[0];
  }

  #common(pane: ModelPane) {
    const { kind, status = "unknown", session } = pane.agent ?? {};
    return {
      pane_id: pane.id,
      terminal_id: pane.terminal,
      workspace_id: pane.workspace,
      tab_id: pane.tab,
      focused: pane === this.focused,
      revision: 0,
      cwd: pane.cwd,
      agent: kind,
      agent_status: status,
      agent_session: session && { source: `herdr:${kind}`, agent: kind, kind: "id", value: session },
    };
  }
}

/** Refuses a call as herdr would. */
export function refuse(code: string): never {
  throw new Refused(code);
}
