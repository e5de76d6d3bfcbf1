import type { StartFlags } from "../start_flags.ts";

/** Gemini CLI's flags. Each of its lists takes one word, with commas in it. */
export const FLAGS: StartFlags = {
  lasting: `--accept-raw-output-risk --admin-policy= --allowed-mcp-server-names= --allowed-tools= --approval-mode=
    -d --debug -e= --extensions= --include-directories= -m= --model= --policy= --raw-output -s --sandbox
    --screen-reader --skip-trust -y --yolo`,
  once: `--acp --experimental-acp -o= --output-format= -p= --prompt= -i= --prompt-interactive= -r= --resume=
    --session-file= --session-id= -w= --worktree=`,
};
