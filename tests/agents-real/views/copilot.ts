// One view of each shape is listed. Not to be opened offline: the dialogs of a GitHub account, and the contents of the
// tabs for issues, pull requests and gists.
import type { View } from "../rig/view.ts";
import { editor, SUSPENDED, unfocused } from "./common.ts";

/** Copilot CLI's views. */
export const VIEWS: View[] = [
  { name: "shell-mode", open: ["!"], shows: "Execute shell command", reads: "draft" },
  { name: "commands", open: ["/"], shows: /❯ \/\w/, close: ["BSpace"], reads: "draft" },
  { name: "model", open: "/model", shows: "Search models", reads: "menu" },
  { name: "help", open: ["?"], shows: "any key close", reads: "view" },
  { name: "history-search", open: ["C-r"], shows: "reverse-i-search", reads: "view" },
  { name: "sidebar", open: ["Left"], shows: "Sorted:", close: ["Right"], reads: "box" },
  { name: "sidebar-focused", open: ["Left", "Left"], shows: "→ focus", close: ["Right", "Right"], reads: "view" },
  { name: "sessions", open: ["Tab"], shows: "[Sessions]", close: ["BTab"], reads: "view" },
  { name: "settings", open: "/settings", shows: /esc (to )?(close|cancel|back)/i, reads: "unknown" },
  unfocused("open sidebar"),
  editor("C-g"),
  SUSPENDED,
];
