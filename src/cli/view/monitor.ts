import { showMonitor } from "../../board/views.ts";
import { SCOPE_FLAGS } from "../agent_flags.ts";
import { defineCommand } from "../definition.ts";

export default defineCommand({
  brief: "Watch who is stuck, and jump to them; made for a tmux popup",
  details: "1 to 9 or Enter jumps to an agent's pane and closes the view. In tmux.conf:\n" +
    "  bind m display-popup -E -w 80% -h 60% 'muxbus monitor'",
  examples: ["muxbus monitor", "muxbus monitor --session work"],
  flags: SCOPE_FLAGS,
  run: (cli, scope) => showMonitor(cli.context, { scope, paint: cli.paint }),
});
