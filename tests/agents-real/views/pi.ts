// One view of each shape is listed. An extension may draw anything, and its dialogs are in pi_dialogs_test.ts.
import type { View } from "../rig/view.ts";
import { editor, SUSPENDED, unfocused, writes } from "./common.ts";

/** pi's views. */
export const VIEWS: View[] = [
  { name: "shell-mode", open: ["!"], shows: /^!/m, close: ["BSpace"], reads: "draft" },
  { name: "commands", open: ["/"], shows: /→ settings/, close: ["BSpace"], reads: "draft" },
  { name: "model", open: "/model", shows: "Model Name:", reads: "view" },
  { name: "settings", open: "/settings", shows: "Type to search", reads: "view" },
  { name: "tree", open: "/tree", shows: "user: hello", reads: "view" },
  { name: "resume", open: "/resume", shows: "Resume Session", reads: "view" },
  { name: "login", open: "/login", shows: "Select authentication", reads: "menu" },
  { name: "search", open: writes("\x1b[102;6u"), shows: /find|search/i, reads: "view" },
  unfocused("(auto)"),
  editor("C-g"),
  SUSPENDED,
];
