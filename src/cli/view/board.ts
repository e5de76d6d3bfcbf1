import { showBoard } from "../../board/views.ts";
import { SCOPE_FLAGS } from "../agent_flags.ts";
import { defineCommand } from "../definition.ts";
import { textFlag } from "../flags.ts";

export default defineCommand({
  brief: "See what needs you, and answer, read, resume or stop agents from one screen",
  details: "The keys are shown at the foot, and ? lists them all. In a tmux popup, a jump closes the board.",
  examples: ["muxbus board", "muxbus board --session work --thread billing"],
  flags: {
    ...SCOPE_FLAGS,
    thread: textFlag("ID", "The thread to start with (else this workspace's, or the latest)", "thread"),
    as: textFlag("NAME", "Who you post and answer as (else $MUXBUS_ID, or $USER)"),
  },
  run: (cli, { thread, as, ...scope }) => showBoard(cli.context, { scope, thread, as, paint: cli.paint }),
});
