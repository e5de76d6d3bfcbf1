import type { Shell } from "./shell.ts";

/** Completion in zsh. The script works both from `fpath` and sourced after `compinit`. */
export const ZSH: Shell = {
  name: "zsh",
  file: "_muxbus",
  script: `#compdef muxbus
# Completion of muxbus for zsh, printed by \`muxbus completions zsh\`.
_muxbus() {
  local program=\${(Q)words[1]} typed="\${(j: :)words[1,CURRENT-1]} $QIPREFIX$IPREFIX$PREFIX"
  local -a answer
  whence -p -- "$program" >/dev/null || program=muxbus
  answer=("\${(@f)$(command "$program" __complete zsh "$typed" 2>/dev/null </dev/null)}")
  if [[ $answer[1] == files* ]]; then
    compset -P "\${(b)answer[1]#files }"
    _files
  else
    answer=("\${(@)answer[2,-1]}")
    _describe muxbus answer
  fi
}
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then _muxbus "$@"; else compdef _muxbus muxbus; fi
`,
  format({ value, note }): string {
    return value.replace(/[\\:]/g, "\\$&") + (note ? `:${note}` : "");
  },
};
