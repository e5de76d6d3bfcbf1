import type { StartFlags } from "../start_flags.ts";

/** pi's flags. */
export const FLAGS: StartFlags = {
  lasting: `-a --approve --agent-dir= --append-system-prompt= -e= --extension= -xt= --exclude-tools= --model= --models=
    -na --no-approve -nbt --no-builtin-tools -nc --no-context-files -ne --no-extensions --no-mcp -np
    --no-prompt-templates -ns --no-skills --no-themes -nt --no-tools --offline --prompt-template= --provider=
    --session-dir= --skill= --system-prompt= --theme= --thinking= -t= --tools= --tui-mode= --use-theme= --verbose`,
  // A key must not be stored.
  once: `--api-key= -c --continue --fork= --mode= -n= --name= --no-session -p --print -r --resume --session=
    --session-id=`,
};
