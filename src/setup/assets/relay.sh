# The hook command sources this, to hand its event to the muxbus daemon. To return from here is to leave the event, still
# unread, to `muxbus hook`. It has to work in dash, busybox sh and bash 3.2, and each program that it runs costs time.
set +aeuC

bus=${MUXBUS_HOME:-${BERMUDA_STATE_DIR:-$HOME/.muxbus}}
case $bus in "~/"*) bus=$HOME${bus#?} ;; esac
pointer=$HOME/.cache/muxbus$bus/relay
IFS= read -r line <"$pointer" || return 0
fifos=$pointer-$line

# A slot belongs to whoever creates its request file.
slot=0
set -C
until true >"$fifos/requests/$slot"; do
  slot=$((slot + 1))
  [ "$slot" -lt "$slots" ] || return 0
done
set +C

ring() { printf '%s\n' "$1 $slot" 1<>"$fifos/ring"; }

# The daemon is dead or does not answer. Later calls pass it by until it points to new FIFOs.
give_up() {
  true >"$fifos/requests/$slot"
  true >"$pointer"
  ring late
}

write_request() {
  printf '%s\0' "$format" "$kind" "$$" "$PWD" && print_variables && printf '\0%s' "$payload"
}

read_reply() {
  IFS= read -r -t "$seconds" reply <&5
  status=$?
  [ "$status" = 2 ] || return "$status"
  # That was dash, which has no -t. There the end of a child interrupts the read.
  late=
  trap 'late=1' CHLD
  sleep "$seconds" >/dev/null 5<&- &
  [ -z "$late" ] && IFS= read -r reply <&5
  status=$?
  trap - CHLD
  [ -n "$late" ] || kill -9 "$!"
  wait
  return "$status"
}

# Fails, with the event unread, if there is nobody to ask.
ask() {
  IFS= read -r ticket <&5 || { give_up; return 1; }
  payload=$(cat) || { give_up; return 1; }
  # Appended, as ext4 writes a file straight to the disk after truncating it.
  if write_request >>"$fifos/requests/$slot" && ring call && read_reply; then
    ring free
  else
    reply=
    give_up
  fi
  return 0
}

# Opened both ways first, so that no open waits. Once that is closed, a dead daemon is the end of the file.
{
  exec 4>&-
  ask
} 4<>"$fifos/$slot" 5<"$fifos/$slot" || return 0

trap 'exit 0' EXIT
case $reply in
  =) ;;
  =*) printf '%s\n' "${reply#=}" ;;
  declined) printf %s "$payload" | muxbus hook --agent "$kind" ;;
  *) printf %s "$payload" | muxbus hook --agent "$kind" --ticket "$ticket" ;;
esac
