import { formatIdentity } from "../agents/identity/identity.ts";
import type { AgentRow } from "../agents/status/overview.ts";
import { stateStyle } from "../agents/status/state_style.ts";
import { type Hold, waitingFor } from "../leases/lease.ts";
import { describeElapsed, describeExpiry } from "../leases/wording.ts";
import { DAY, formatAge, HOUR, MINUTE, SECOND } from "../platform/duration.ts";
import { collapse } from "../platform/text.ts";
import { clamp } from "./layout.ts";
import { fit, type Line, span, styled, tail, widthOf } from "./line.ts";
import { shownAgents, shownAsks, shownHolds, type State } from "./state.ts";

/** The room that a panel has below its heading. */
export interface Box {
  width: number;
  height: number;
}

/** A panel's rows, with what its heading says of them. */
export interface Content {
  note: string;
  rows: Line[];
}

const GAP = span("  ");

/** The agents on show. Their first nine rows carry the digit that jumps to them. */
export function agentPanel(state: State, { width, height }: Box): Content {
  const agents = shownAgents(state);
  const none = !state.agents
    ? ""
    : state.filter
    ? "no agent matches"
    : "no agents registered; `muxbus setup` wires them";
  if (agents.length === 0) return emptyPanel(none);
  const widths = {
    id: column(agents.map(({ id }) => id), Math.floor(width * 0.3)),
    state: column(agents.map((agent) => agent.state), 10),
    kind: width >= 100 ? column(agents.map(({ agent }) => agent ?? ""), 10) : 0,
    where: width >= 70 ? column(agents.map(whereOf), Math.floor(width * 0.2)) : 0,
  };
  const rows = agents.slice(state.agentTop, state.agentTop + height).map((agent, row) => {
    const selected = agent.id === state.agent;
    const style = stateStyle(agent.state);
    const resting = agent.state === "idle" || agent.state === "ended";
    const name = fit([span(agent.id, agent.state === "blocked" && "bold")], widths.id);
    return [
      span(selected ? "▸" : " ", "cyan", "bold"),
      span(row < 9 ? `${row + 1} ` : "  ", "dim"),
      span(agent.state === "blocked" ? "! " : "● ", style, agent.state === "blocked" && "bold"),
      ...(selected && state.focus === "agents" ? styled(name, "inverse") : name),
      GAP,
      ...fit([span(agent.state, style)], widths.state),
      span(formatAge(state.now - agent.updated * SECOND).padStart(4), "dim"),
      ...optional(agent.agent ?? "", widths.kind),
      ...optional(whereOf(agent), widths.where),
      GAP,
      span(collapse(agent.message ?? ""), resting && "dim"),
    ];
  });
  return { note: range(state.agentTop, rows.length, agents.length), rows };
}

/** The leases, each with its countdown, and under each resource its queue. */
export function holdPanel(state: State, { width, height }: Box): Content {
  const { now, leases } = state;
  const holds = shownHolds(state).sort((a, b) => a.resource.localeCompare(b.resource) || a.slot - b.slot);
  if (holds.length === 0) return emptyPanel(state.filter ? "no hold matches" : "nothing is claimed");
  const names = holds.map((hold) => resourceLabel(hold, Math.floor(width * 0.3)));
  const [nameWidth, holderWidth] = [
    column(names, Infinity),
    column(holds.map((hold) => formatIdentity(hold.holder)), Math.floor(width * 0.28)),
  ];
  const timeWidth = column(holds.map((hold) => countdown(hold, now)), Infinity);
  const rows = holds.flatMap((hold, index): Line[] => {
    const urgent = (hold.expiresAt ?? Infinity) - now < MINUTE;
    const queue = holds[index + 1]?.resource === hold.resource ? [] : waitingFor(hold.resource, leases.queue);
    const waiters = queue.map((place) => `${formatIdentity(place.holder)} ${describeElapsed(now - place.since)}`);
    return [
      [
        span(" "),
        ...fit([span(names[index]!, "yellow")], nameWidth),
        GAP,
        ...fit([span(formatIdentity(hold.holder))], holderWidth),
        GAP,
        span(countdown(hold, now).padStart(timeWidth), urgent ? "red" : "green"),
        GAP,
        span(collapse(hold.why), "dim"),
      ],
      ...(queue.length > 0 ? [[span(`   └ ${queue.length} waiting: `, "dim"), span(waiters.join(", "))]] : []),
    ];
  });
  const note = rows.length > height ? `${holds.length}, tab to scroll` : String(holds.length);
  return { note, rows: rows.slice(state.holdTop, state.holdTop + height) };
}

/** The open asks, scrolled to the selected one. */
export function askPanel(state: State, { width, height }: Box): Content {
  const asks = shownAsks(state);
  const top = clamp(asks.findIndex(({ seq }) => seq === state.ask) - height + 1, 0, asks.length);
  const [seqWidth, nameWidth] = [
    column(asks.map(({ seq }) => `#${seq}`), Infinity),
    column(asks.map(({ by }) => by.name), Math.floor(width * 0.25)),
  ];
  const rows = asks.slice(top, top + height).map((ask) => {
    const selected = ask.seq === state.ask;
    return [
      span(selected ? "▸" : " ", "cyan", "bold"),
      span(`#${ask.seq}`.padEnd(seqWidth), "red", "bold", selected && state.focus === "asks" && "inverse"),
      GAP,
      ...fit([span(ask.by.name)], nameWidth),
      span(formatAge(state.now - ask.at).padStart(4), "dim"),
      GAP,
      span(collapse(ask.body)),
    ];
  });
  return { note: range(top, rows.length, asks.length), rows };
}

/** A panel with nothing to list. */
export function emptyPanel(text: string, note: string = ""): Content {
  return { note, rows: [[span(` ${text}`, "dim")]] };
}

/** The width of a column of texts, up to `most`. */
export function column(texts: string[], most: number): number {
  return Math.min(Math.max(0, ...texts.map((text) => widthOf(span(text).text))), most);
}

function optional(text: string, width: number): Line {
  return width > 0 ? [GAP, ...fit([span(text, "dim")], width)] : [];
}

function whereOf({ info, place }: AgentRow): string {
  return info?.where ?? place?.id ?? "";
}

function range(top: number, shown: number, all: number): string {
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
