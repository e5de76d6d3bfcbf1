import { formatDuration } from "../../platform/duration.ts";
import { formatMoment } from "../../platform/local_time.ts";
import type { Style } from "../../platform/style.ts";
import { FAILURE_STYLE, type Label } from "../status/state_style.ts";
import type { HistoryEntry, HistoryKind } from "./entry.ts";

const STYLES: Partial<Record<HistoryKind, Style>> = {
  finished: "green",
  waited: "yellow",
  collided: "magenta",
  exited: "dim",
  stopped: "dim",
  resumed: "cyan",
};

/** What an entry says has happened, as in `waited 12m` or `limit until 15:00`. Its text is not part of this. */
export function entryLabel({ kind, at, tookMs, failure, resetsAt, isOpen }: HistoryEntry): Label {
  const took = formatDuration(tookMs ?? 0);
  if (isOpen) return { text: `waiting for ${took}`, style: "red" };
  if (failure) {
    const until = resetsAt ? ` until ${formatMoment(resetsAt, at)}` : "";
    return { text: failure === "limit" ? `limit${until}` : kind, style: FAILURE_STYLE };
  }
  const text = tookMs === undefined ? kind : `${kind} ${kind === "finished" ? "in " : ""}${took}`;
  return { text, style: STYLES[kind] };
}
