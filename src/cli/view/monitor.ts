import { initialState } from "../../board/state.ts";
import { GLOBAL } from "../../threads/thread.ts";
import { defineCommand } from "../definition.ts";
import { jumpTo, openView, requireTerminal } from "./open_view.ts";
import { SCOPE_FLAGS } from "./scope.ts";

export default defineCommand({
  brief: "Watch who is stuck, and jump to them; made for a tmux popup",
  details: "1 to 9 or Enter jumps to an agent's pane and closes the view. In tmux.conf:\n" +
    "  bind m display-popup -E -w 80% -h 60% 'muxbus monitor'",
  examples: ["muxbus monitor", "muxbus monitor --session work"],
  flags: SCOPE_FLAGS,
  async run(cli, scope): Promise<void> {
    requireTerminal();
    await openView(cli, initialState("monitor", GLOBAL, cli.store.now()), scope, async (action, state) => {
      if (action.type === "jump") await jumpTo(cli, state, action.agent);
      return "quit";
    });
  },
});
