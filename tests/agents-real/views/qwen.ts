// One view of each shape is listed. Not to be opened offline: the dialogs of an account and of an IDE.
import type { View } from "../rig/view.ts";
import { editor, unfocused } from "./common.ts";

/** Qwen Code's views. */
export const VIEWS: View[] = [
  { name: "shell-mode", open: ["!"], shows: /^! /m, reads: "draft" },
  { name: "commands", open: ["/"], shows: /\(1\/\d+\)/, close: ["BSpace"], reads: "draft" },
  { name: "model", open: "/model", shows: /select model/i, reads: "menu" },
  { name: "approval-mode", open: "/approval-mode", shows: /YOLO/i, reads: "menu" },
  { name: "settings", open: "/settings", shows: "Tool Approval Mode", reads: "view" },
  { name: "history-search", open: ["C-r"], shows: "(r:)", reads: "view" },
  { name: "shortcuts", open: ["?"], shows: /for shell/i, reads: "box" },
  unfocused("Ask permissions"),
  editor("C-x"),
];
