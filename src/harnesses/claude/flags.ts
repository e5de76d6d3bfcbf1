import type { StartFlags } from "../start_flags.ts";

/** Claude Code's flags. */
export const FLAGS: StartFlags = {
  lasting: `--add-dir* --agent= --agents= --allow-account-switch --allow-dangerously-skip-permissions --allowed-tools*
    --append-system-prompt= --append-system-prompt-file= --ax-screen-reader --bare --betas* --brief --chrome
    --dangerously-skip-permissions -d= --debug= --debug-file= --disable-slash-commands --disallowed-tools*
    --exclude-dynamic-system-prompt-sections --ide --mcp-config* --model= -n= --name= --no-chrome --permission-mode=
    --plugin-dir= --remote-control= --restricted --safe-mode --settings= --strict-mcp-config --system-prompt=
    --system-prompt-file= --tools* --verbose`,
  once: `--bg --background --cloud= -c --continue --desktop --environment= --file* --fork-session
    --forward-subagent-text --from-pr= --include-hook-events --include-partial-messages --input-format= --json-schema=
    --max-budget-usd= --max-turns= --no-session-persistence --output-format= --permission-prompts=
    --permission-prompt-tool= -p --print --prompt-suggestions= --replay-user-messages -r= --resume= --session-id=
    --teleport= --tmux -w= --worktree=`,
};
