/** An agent that herdr has detected. */
export interface Detected {
  kind: string;
  status: string;
  seq: number;
  name?: string;
  session?: string;
}

/** A workspace. `panes` counts the pane ids that it has given out. */
export interface Workspace {
  id: string;
  label: string;
  panes: number;
}

/** A pane, whose terminal is the tmux pane `screen`. */
export interface Pane {
  id: string;
  /** The ids that it had before it moved. */
  former: string[];
  terminal: string;
  workspace: string;
  tab: string;
  screen: string;
  cwd: string;
  label?: string;
  agent?: Detected;
}

/** A refusal, by herdr's code for it. */
export class Refused extends Error {}

const DIGITS = "123456789ABCDEFGHJKMNPQRSTVWXYZ0";

/** What a herdr server holds, and how it gives out ids. */
export class Model {
  version = "0.8.2";
  workspaces: Workspace[] = [];
  tabs: { id: string; workspace: string; label: string }[] = [];
  panes: Pane[] = [];
  focused: Pane | undefined;
  #workspaces = 0;
  #serial = 0;

  addWorkspace(label: string): Workspace {
    const workspace = { id: `w${DIGITS[this.#workspaces++]}`, label, panes: 0 };
    this.workspaces.push(workspace);
    this.addTab(workspace.id);
    return workspace;
  }

  addTab(workspace: string, label?: string): string {
    const number = this.tabs.filter((tab) => tab.workspace === workspace).length + 1;
    this.tabs.push({ id: `${workspace}:t${number}`, workspace, label: label ?? String(number) });
    return this.tabs.at(-1)!.id;
  }

  /** The ids for a new pane in a tab. */
  place(tab: string): Pick<Pane, "id" | "workspace" | "tab"> {
    const workspace = this.workspace(tab.split(":")[0]!);
    return { id: `${workspace.id}:p${DIGITS[workspace.panes++]}`, workspace: workspace.id, tab };
  }

  newTerminal(): string {
    return `term_${(0xa000 + this.#serial++).toString(16)}`;
  }

  workspace(id: string): Workspace {
    return this.workspaces.find((each) => each.id === id) ?? refuse("workspace_not_found");
  }

  /** As the `pane` commands look one up. */
  pane(id: string): Pane {
    return this.panes.find((pane) => pane.id === id || pane.former.includes(id)) ?? refuse("pane_not_found");
  }

  /** As the `agent` commands look one up. */
  agent(target: string): Pane {
    return this.panes.find((pane) => pane.agent && [pane.id, pane.agent.name].includes(target)) ??
      refuse("agent_not_found");
  }

  /** Takes an agent through each status in turn. */
  setStatus(pane: Pane, ...statuses: string[]): void {
    const agent = pane.agent!;
    for (const status of statuses) {
      if (status !== agent.status && !(agent.status === "done" && status === "idle")) agent.seq++;
      agent.status = status;
    }
  }

  move(pane: Pane, workspace: string): void {
    pane.former.push(pane.id);
    Object.assign(pane, this.place(`${workspace}:t1`));
  }

  closeWorkspace(id: string): void {
    this.workspaces.splice(this.workspaces.indexOf(this.workspace(id)), 1);
    this.tabs = this.tabs.filter((tab) => tab.workspace !== id);
    this.panes = this.panes.filter((pane) => pane.workspace !== id);
  }

  /** Survivors keep their ids and get new terminals. Names are dropped, and the ids of closed workspaces come back. */
  restart(): void {
    this.#workspaces = Math.max(0, ...this.workspaces.map(({ id }) => DIGITS.indexOf(id[1]!) + 1));
    for (const pane of this.panes) {
      Object.assign(pane, { terminal: this.newTerminal(), former: [] });
      if (pane.agent) Object.assign(pane.agent, { name: undefined, seq: 0 });
    }
  }

  paneJson(pane: Pane) {
    const scroll = { offset_from_bottom: 0, max_offset_from_bottom: 0, viewport_rows: 50 };
    return { ...this.#common(pane), label: pane.label, scroll };
  }

  agentJson(pane: Pane) {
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
      layouts: [],
      agents: this.panes.filter((pane) => pane.agent).map((pane) => this.agentJson(pane)),
    };
  }

  #common(pane: Pane) {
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
