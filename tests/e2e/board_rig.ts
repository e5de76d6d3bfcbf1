import { quote, type Sandbox, type Tmux, until } from "../support/e2e.ts";
import { withPeers } from "../support/socket.ts";

/** Reports agents over the socket, in order, so the last is the newest. Starts the daemon if need be. */
export async function report(bus: Sandbox, ...agents: Record<string, string>[]): Promise<void> {
  if (!bus.daemonPid()) bus.spawn(["serve", "--if-needed"]);
  await withPeers(bus.socket, async (connect) => {
    const peer = await connect();
    for (const agent of agents) await peer.call("agent.report", agent);
  });
}

/** The idle agents `w01`, `w02` and so on. */
export function idlers(count: number): Record<string, string>[] {
  return Array.from({ length: count }, (_, n) => ({ id: `w${String(n + 1).padStart(2, "0")}`, state: "idle" }));
}

/** A pane that a test looks at and types into. */
export class Screen {
  constructor(readonly tmux: Tmux, readonly pane: string) {}

  /** Runs a shell line in a new 80x24 session. */
  static async open(tmux: Tmux, session: string, line: string): Promise<Screen> {
    const size = ["-x", "80", "-y", "24"];
    return new Screen(
      tmux,
      await tmux.run("new-session", "-d", "-s", session, ...size, "-P", "-F", "#{pane_id}", line),
    );
  }

  /** A person's terminal: a client attached to `session`, itself in a pane of a second server. */
  static async attach(bus: Sandbox, tmux: Tmux, session: string): Promise<Screen> {
    const line = `exec env -u TMUX -u TMUX_PANE tmux -u -S ${quote(tmux.socket)} attach -t ${session}`;
    const screen = await Screen.open(await bus.tmux(), "terminal", line);
    await until(() => tmux.run("list-clients"), "the client to attach");
    return screen;
  }

  /** Presses keys by tmux's names, and waits until the screen shows `pattern`. */
  async press(keys: string[], pattern?: string | RegExp): Promise<string> {
    await this.tmux.run("send-keys", "-t", this.pane, ...keys);
    return pattern === undefined ? "" : await this.shows(pattern);
  }

  /** Pastes text, marked as a paste unless `marked` is false. */
  async paste(text: string, marked = true): Promise<void> {
    await this.tmux.run("set-buffer", text, ";", "paste-buffer", marked ? "-dp" : "-d", "-t", this.pane);
  }

  shows(pattern: string | RegExp): Promise<string> {
    return this.tmux.waitFor(this.pane, pattern);
  }

  format(format: string): Promise<string> {
    return this.tmux.run("display-message", "-p", "-t", this.pane, format);
  }
}

/** Waits until the server's one client looks at `pane`. */
export async function untilClientSees(tmux: Tmux, pane: string): Promise<void> {
  await until(async () => await tmux.run("list-clients", "-F", "#{pane_id}") === pane, `the client to show ${pane}`);
}
