import type { Shell } from "./shell.ts";

/** Completion in fish. */
export const FISH: Shell = {
  name: "fish",
  file: "muxbus.fish",
  script: `# Completion of muxbus for fish, printed by \`muxbus completions fish\`.
function __muxbus_complete
    set -l program (commandline -opc)[1]
    command -q -- "$program"; or set program muxbus
    command -q -- $program; or return
    set -l typed (commandline -pc | string collect)
    set -l answer (command $program __complete fish "$typed" 2>/dev/null </dev/null)
    if string match -q 'files *' -- "$answer[1]"
        set -l lead (string sub -s 7 -- $answer[1])
        set -l rest (commandline -tc | string sub -s (math 1 + (string length -- "$lead")))
        # A command that fish does not know gets files.
        for file in (complete -C "__muxbus_files $rest")
            printf '%s%s\\n' "$lead" $file
        end
    else
        string join \\n -- $answer[2..]
    end
end
complete -c muxbus -e
complete -c muxbus -f -a '(__muxbus_complete)'
`,
  format({ value, note }): string {
    return note ? `${value}\t${note}` : value;
  },
};
