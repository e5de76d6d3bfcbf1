import { lastingFlags, type StartFlags } from "../start_flags.ts";

/** Qwen Code's flags. */
export const FLAGS: StartFlags = {
  lasting:
    `--add-dir* --allowed-mcp-server-names* --allowed-tools* --append-system-prompt= --approval-mode= --auth-type=
    --bare --core-tools* -d --debug -e* --extensions* --exclude-tools* --experimental-lsp --fallback-model*
    --include-directories* --insecure -m= --model= --mcp-config= --output-style= -s --sandbox --safe-mode
    --screen-reader --system-prompt= -y --yolo --chat-recording --disabled-slash-commands* --openai-logging
    --restore-ask-user-question --telemetry --telemetry-log-prompts`,
  once: `--acp -c --continue --fork-session -i= --prompt-interactive= --include-partial-messages --input-format=
    --json-schema= -o= --output-format= -p= --prompt= -r= --resume= --session-id= --worktree=`,
};

/** Whether a command line makes it answer one prompt and exit: that of `-p`, or one that belongs to no flag. */
export function isOneTurn(commandLine: string[]): boolean {
  const args = commandLine.slice(commandLine.findIndex((word, index) => index > 0 && !word.startsWith("-")) + 1);
  if (args.some((word) => /^(-i|--prompt-interactive)(=|$)/.test(word))) return false;
  const flags = lastingFlags({ lasting: `${FLAGS.lasting} ${FLAGS.once}`, once: "" }, args);
  return flags.length < args.length || flags.some((word) => /^(-p|--prompt)(=|$)/.test(word));
}
