import { formatIdentity } from "../agents/identity/identity.ts";
import { type Hold, waitingFor } from "../leases/lease.ts";
import { describeElapsed, describeExpiry } from "../leases/wording.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../platform/duration.ts";
import { collapse } from "../platform/text.ts";
import { fit, type Line, type Span, span, tail, widthOf } from "./line.ts";
import { labelsFor } from "./names.ts";
import { shownHolds, type State } from "./state.ts";

/** The room that a panel has below its heading. */
export interface Box {
  width: number;
  height: number;
}

/** A panel's rows, with what its heading says of them. */
export interface Content {
  title: string;
  /** Whose or which it is. */
  subject?: string;
  note: string;
  rows: Line[];
}

/** What stands between two columns. */
export const GAP: Span = span("  ");

/** The leases, each with its countdown, and under each resource its queue. */
export function holdPanel(state: State, { width, height }: Box): Content {
  const { now, leases } = state;
  const holds = shownHolds(state).sort((a, b) => a.resource.localeCompare(b.resource) || a.slot - b.slot);
  if (holds.length === 0) return emptyPanel("HOLDS", state.filter ? "no hold matches" : "nothing is claimed");
  const names = holds.map((hold) => resourceLabel(hold, Math.floor(width * 0.3)));
  const labels = labelsFor(state, holds.map(({ holder }) => holder.name), Math.max(8, Math.floor(width * 0.25)));
  const holders = holds.map(({ holder }) => formatIdentity({ ...holder, name: labels.get(holder.name)! }));
  const [nameWidth, holderWidth] = [column(names), column(holders, Math.floor(width * 0.4))];
  const timeWidth = column(holds.map((hold) => countdown(hold, now)));
  const rows = holds.flatMap((hold, index): Line[] => {
    const urgent = (hold.expiresAt ?? Infinity) - now < MINUTE;
    const queue = holds[index + 1]?.resource === hold.resource ? [] : waitingFor(hold.resource, leases.queue);
    const waiters = queue.map((place) => `${formatIdentity(place.holder)} ${describeElapsed(now - place.since)}`);
    return [
      [
        span(" "),
        ...fit([span(names[index]!, "yellow")], nameWidth),
        GAP,
        ...fit([span(holders[index]!)], holderWidth),
        GAP,
        span(countdown(hold, now).padStart(timeWidth), urgent ? "red" : "green"),
        GAP,
        span(collapse(hold.why), "dim"),
      ],
      ...(queue.length > 0 ? [[span(`   └ ${queue.length} waiting: `, "dim"), span(waiters.join(", "))]] : []),
    ];
  });
  const note = rows.length > height ? `${holds.length}, tab to scroll` : String(holds.length);
  return { title: "HOLDS", note, rows: rows.slice(state.tops.holds, state.tops.holds + height) };
}

/** How many rows the leases and their queues take. */
export function holdRows(state: State): number {
  const holds = shownHolds(state);
  const queues = new Set(
    holds.map(({ resource }) => resource).filter((name) => waitingFor(name, state.leases.queue).length > 0),
  );
  return holds.length + queues.size;
}

/** A panel with nothing to list. */
export function emptyPanel(title: string, text: string): Content {
  return { title, note: "", rows: [[span(` ${text}`, "dim")]] };
}

/** The width of a column of texts, up to `most`. */
export function column(texts: string[], most: number = Infinity): number {
  return Math.min(Math.max(0, ...texts.map((text) => widthOf(span(text).text))), most);
}

/** Which rows of a list are on show, if not all. */
export function range(top: number, shown: number, all: number): string {
  return shown < all ? `${top + 1}-${top + shown} of ${all}` : String(all);
}

/** A long path is cut at its start, since its end says most. */
function resourceLabel({ resource, slot, slots }: Hold, most: number): string {
  const { text } = span(slots > 1 ? `${resource} [${slot}/${slots}]` : resource);
  return widthOf(text) <= most ? text : `…${tail(text, most - 1)}`;
}

function countdown(hold: Hold, now: number): string {
  const left = (hold.expiresAt ?? Infinity) - now;
  if (left >= DAY) return describeExpiry(hold, now);
  const seconds = Math.max(0, Math.ceil(left / SECOND));
  const [minutes, two] = [Math.floor(seconds / 60), (value: number): string => String(value % 60).padStart(2, "0")];
  return `${seconds * SECOND >= HOUR ? `${Math.floor(minutes / 60)}:${two(minutes)}` : minutes}:${two(seconds)} left`;
}
