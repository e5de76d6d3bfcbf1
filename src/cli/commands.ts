import { ARCHIVE_COMMANDS } from "./archive/routes.ts";
import { BUS_COMMANDS } from "./bus/routes.ts";
import { COMPLETION_COMMANDS } from "./completion/routes.ts";
import type { Group } from "./definition.ts";
import { PANE_COMMANDS } from "./pane/routes.ts";
import { SETUP_COMMANDS } from "./setup/routes.ts";
import { THREAD_COMMANDS } from "./thread/routes.ts";
import { VIEW_COMMANDS } from "./view/routes.ts";

/** Every command of muxbus. */
export const ALL_COMMANDS: Group = {
  brief: "Lets coding agents in tmux or herdr see each other, wait for each other and take turns",
  examples: [
    "muxbus list",
    "muxbus wait --id builder --state done,blocked --timeout 600",
    "muxbus thread event 'the staging database was reset'",
    "muxbus thread with browser --ttl 10m --wait 5m -- ./signup.sh",
  ],
  routes: {
    thread: THREAD_COMMANDS,
    ...BUS_COMMANDS,
    ...PANE_COMMANDS,
    ...VIEW_COMMANDS,
    ...SETUP_COMMANDS,
    ...COMPLETION_COMMANDS,
    ...ARCHIVE_COMMANDS,
  },
  aliases: { room: "thread" },
};
