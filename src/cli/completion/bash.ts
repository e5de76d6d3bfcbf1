import { splitLine } from "./line.ts";
import type { Shell } from "./shell.ts";

/** Completion in bash, with or without the bash-completion package. */
export const BASH: Shell = {
  name: "bash",
  file: "muxbus.bash",
  script: `# Completion of muxbus for bash, printed by \`muxbus completions bash\`.
_muxbus() {
  local program kind='' line
  program=$(type -P -- "$1") || program=muxbus
  COMPREPLY=()
  {
    IFS= read -r kind
    while IFS= read -r line; do COMPREPLY+=("$line"); done
  } < <(command "$program" __complete bash "\${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null </dev/null)
  # bash 3 has no compopt.
  if [[ $kind == files* ]] && ! compopt -o default 2>/dev/null; then
    while IFS= read -r line; do COMPREPLY+=("$(printf %q "$line")"); done < <(compgen -f -- "$2")
  fi
  return 0
}
complete -F _muxbus muxbus
`,
  // bash quotes nothing itself, and replaces only what follows an open quote or the last `:` or `=`.
  format({ value }, kept): string {
    const { partial, quote } = splitLine(kept);
    const rest = value.slice(partial.length);
    if (quote === "'") return closed(rest.replaceAll("'", `'\\''`), quote);
    if (quote === '"') return closed(rest.replace(/["$`\\]/g, "\\$&").replaceAll("!", '"\\!"'), quote);
    return rest.replace(/[^\w@%+=:,./\u0080-\uffff-]/g, "\\$&");
  },
};

// bash closes an open quote, unless the text happens to end with that character.
function closed(text: string, quote: string): string {
  return text.endsWith(quote) ? text + quote : text;
}
