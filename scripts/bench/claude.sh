#!/bin/bash
# Stands in for Claude Code in a pane. It shows a recorded screen, and runs each hook command that the benchmark sends,
# as a child of its own. It is a shell script because a larger program takes longer to fork than a quick hook takes to
# run. A message ends in NUL, and a list in an empty message.

[ -n "$BENCH_PORT" ] && [ "$1" != --version ] || exit 1
export CLAUDECODE=1 CLAUDE_PID=$$ CLAUDE_CODE_SESSION_ID=$BENCH_SESSION CLAUDE_PROJECT_DIR=$PWD
# The recording's first line is about the cursor.
printf '\e[?25l%s' "$(tail -n +2 "$BENCH_SCREEN")"

receive_list() {
  list=()
  while IFS= read -r -d '' word <&3 && [ -n "$word" ]; do list+=("$word"); done
}

exec 3<>"/dev/tcp/127.0.0.1/$BENCH_PORT"
# It tells the value of its --settings, and gets the variables that the settings define.
while [ $# -gt 0 ] && [ "$1" != --settings ]; do shift; done
printf '%s\0' "$2" >&3
receive_list
for variable in "${list[@]}"; do export "${variable?}"; done

while receive_list && [ ${#list[@]} -gt 0 ]; do
  began=${EPOCHREALTIME/[.,]/}
  output=$(exec "${list[@]}" <"$BENCH_PAYLOAD" 2>&1 3>&-)
  status=$? ended=${EPOCHREALTIME/[.,]/}
  printf '%s\0' "$status $((ended - began)) $output" >&3
done
