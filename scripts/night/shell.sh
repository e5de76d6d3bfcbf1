# The shell under a stand-in. It has job control and a prompt, writes down every line that it reads, and runs only `fg`
# and a line that starts the agent again. Its arguments are the first command.
set -m
export NIGHT_SHELL=1
"$@"
while :; do
  stty sane
  printf '\033[?2004l\033[999;1H\n$ '
  IFS= read -r line || exit
  printf 'shell %s %s\n' "$MUXBUS_ID" "$line" >>"$NIGHT_INBOX"
  case $line in
    fg) fg ;;
    'cd '*' claude'* | '/bin/sh '*) eval "$line" ;;
  esac
done
