import type { StartFlags } from "../start_flags.ts";

/** The flags of opencode and of `opencode run`. */
export const FLAGS: StartFlags = {
  lasting: "--agent= --auto --cors* --mdns --mini -m= --model= --no-replay --print-logs --pure",
  once: `--attach= --command= -c --continue --dir= -f* --file* --fork --format= -i --interactive -p= --password=
    --prompt= -s= --session= --thinking --title= -u= --username= --variant=`,
};
