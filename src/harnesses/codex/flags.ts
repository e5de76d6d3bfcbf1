import type { StartFlags } from "../start_flags.ts";

/** The flags of Codex, of `codex resume` and of `codex exec`. A resume has --no-daemon anyway, and refuses a second. */
export const FLAGS: StartFlags = {
  lasting: `--add-dir= --approve-for-me -a= --ask-for-approval= -c= --config= --dangerously-bypass-approvals-and-sandbox
    --dangerously-bypass-hook-trust -m= --model= --no-alt-screen --oss -p= --profile= -s= --sandbox= --search
    --strict-config --yolo`,
  once: `--all -C= --cd= --color= --cyber-access-program= --ephemeral --ignore-rules --ignore-user-config -i* --image*
    --include-non-interactive --json --last --no-daemon -o= --output-last-message= --output-schema=
    --skip-git-repo-check --thread-source= --trust --worktree`,
};
