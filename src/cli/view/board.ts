import { namedCaller } from "../../agents/identity/identity.ts";
import type { Perform } from "../../board/driver.ts";
import { initialState } from "../../board/state.ts";
import { currentPane } from "../../panes/pane.ts";
import { MINUTE } from "../../platform/duration.ts";
import { firstSet } from "../../platform/env.ts";
import { runTool } from "../../platform/process/run_tool.ts";
import { selfCommand } from "../../platform/process/self.ts";
import { openThreads } from "../../threads/catalog.ts";
import { findDestination, threadToRead } from "../../threads/destination.ts";
import { GLOBAL } from "../../threads/thread.ts";
import type { Cli } from "../cli.ts";
import { defineCommand } from "../definition.ts";
import { textFlag } from "../flags.ts";
import { jumpTo, openView, requireTerminal } from "./open_view.ts";
import { SCOPE_FLAGS } from "./scope.ts";

export default defineCommand({
  brief: "See the agents, holds, asks and a thread on one screen, and act on them",
  details: "The keys are shown at the foot. In a tmux popup, a jump closes the board.",
  examples: ["muxbus board", "muxbus board --session work --thread billing"],
  flags: {
    ...SCOPE_FLAGS,
    thread: textFlag("ID", "The thread to start with (else this workspace's, or the latest)", "thread"),
    as: textFlag("NAME", "Who you post and answer as (else $MUXBUS_ID, or $USER)"),
  },
  async run(cli, flags): Promise<void> {
    requireTerminal();
    const name = namedCaller(cli.env, flags.as)?.identity.name ?? firstSet(cli.env, "USER", "LOGNAME")?.value ??
      "human";
    const state = initialState("board", await firstThread(cli, flags.thread), cli.store.now());
    await openView(cli, state, flags, performer(cli, name));
  },
});

async function firstThread({ store, env }: Cli, flag: string | undefined): Promise<string> {
  const destination = await findDestination(env, flag);
  return await store.read(async (reader) => {
    const own = await threadToRead(reader, destination);
    if (own && (flag || own.id !== GLOBAL)) return own.id;
    return (await openThreads(reader)).sort((a, b) => b.lastAt - a.lastAt)[0]!.id;
  });
}

function performer(cli: Cli, name: string): Perform {
  return async (action, state) => {
    const located = "agent" in action && state.agents?.some(({ id, place }) => id === action.agent && place);
    // The person is not whoever is known by the board's pane, and an agent called %3 is not %3 of the board's server.
    const env = { ...cli.env, TMUX_PANE: undefined, HERDR_PANE_ID: undefined, ...(located && { TMUX: undefined }) };
    const caller = { env, socketFlag: cli.socketFlag };
    switch (action.type) {
      case "jump":
        await jumpTo(cli, state, action.agent);
        // A popup has no pane, and would go on hiding the one that was jumped to.
        return cli.env.TMUX && !currentPane(cli.env) ? "quit" : { said: `jumped to ${action.agent}` };
      case "approve":
        return await command(caller, `approved ${action.agent}`, ["approve", `--id=${action.agent}`, "--settle=0"]);
      case "send":
        return await command(caller, `sent to ${action.agent}`, ["send", `--id=${action.agent}`, "-"], action.text);
      case "post":
        return await command(
          caller,
          "posted",
          ["thread", "post", `--as=${name}`, `--thread=${action.thread}`, "-"],
          action.text,
        );
      case "answer": {
        const seq = String(action.ask.seq);
        return await command(caller, `answered #${seq}`, ["thread", "answer", `--as=${name}`, seq, "-"], action.text);
      }
    }
  };
}

/** Acts through the command line itself, so the guards and the wording are the same, and a quit cuts nothing short. */
async function command(
  { env, socketFlag }: Pick<Cli, "env" | "socketFlag">,
  done: string,
  args: string[],
  input: string = "",
): Promise<{ said: string }> {
  const [program = "", ...rest] = [...selfCommand(), ...(socketFlag ? ["--socket", socketFlag] : []), ...args];
  const { code, stderr } = await runTool(program, rest, { env, input, timeoutMs: 2 * MINUTE });
  const notices = stderr.split("\n").filter(Boolean).map((line) => line.replace(/^\w+: /, ""));
  if (code !== 0) throw new Error(notices.join("; ") || `it failed with exit ${code}`);
  return { said: [done, ...notices].join("; ") };
}
