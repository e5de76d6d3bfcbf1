# Completion of muxbus for bash, printed by `muxbus completions bash`.
_muxbus() {
  local program kind='' line
  program=$(type -P -- "$1") || program=muxbus
  COMPREPLY=()
  {
    IFS= read -r kind
    while IFS= read -r line; do COMPREPLY+=("$line"); done
  } < <(command "$program" __complete bash "${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null </dev/null)
  # bash 3 has no compopt.
  if [[ $kind == files* ]] && ! compopt -o default 2>/dev/null; then
    while IFS= read -r line; do COMPREPLY+=("$(printf %q "$line")"); done < <(compgen -f -- "$2")
  fi
  return 0
}
complete -F _muxbus muxbus
