import type { AgentRow } from "../agents/status/overview.ts";
import { describeReset, FAILURE_STYLE, type Label, stateStyle } from "../agents/status/state_style.ts";
import { formatAge, SECOND } from "../platform/duration.ts";
import { collapse } from "../platform/text.ts";
import { type Layout, numberedAgents } from "./layout.ts";
import { fit, type Line, span, styled } from "./line.ts";
import { labelsFor } from "./names.ts";
import { column, type Content, emptyPanel, GAP, range } from "./panels.ts";
import { isDead, type Lists, type Row } from "./rows.ts";
import type { Group, State } from "./state.ts";

const GROUP_WORDS: Record<Group, string> = { crash: "crashed", error: "failed", limit: "at limit", dead: "dead" };
// No row shows more of a message than this, however wide the screen.
const MAX_MESSAGE = 1000;

/** What a row shows in each column. */
interface Cells {
  sign: string;
  name: string;
  label: Label;
  /** Epoch milliseconds. */
  since: number;
  kind?: string;
  where?: string;
  text: Line;
}

/** The queue and the other agents, with their columns in line. Their first nine agents carry the digit that jumps. */
export function listPanels(state: State, layout: Layout, width: number): Record<keyof Lists, Content> {
  const { lists, heights } = layout;
  const names = labelsFor(state, state.asks.map(({ by }) => by.name), Math.max(8, Math.floor(width * 0.25)));
  const cells = new Map([...lists.queue, ...lists.agents].map((row) => [row, cellsOf(row, names, state.now)]));
  const all = [...cells.values()];
  const widths = {
    name: column(all.map(({ name }) => name), Math.floor(width * 0.6)),
    label: column(all.map(({ label }) => label.text), 10),
    kind: width >= 100 ? column(all.map(({ kind }) => kind ?? ""), 10) : 0,
    where: width >= (state.view === "monitor" ? 70 : 130) ? column(all.map(({ where }) => where ?? ""), 20) : 0,
  };
  const numbered = numberedAgents(state, layout);
  const draw = (row: Row): Line => {
    const { sign, name, label, since, kind, where, text } = cells.get(row)!;
    const [selected, digit] = [row.key === state.selected, row.type === "agent" ? numbered.indexOf(row.agent) + 1 : 0];
    const padded = fit([span(name, lists.queue.includes(row) && "bold")], widths.name);
    const facts = [
      ...fit([span(label.text, label.style)], widths.label),
      span(formatAge(state.now - since).padStart(4), "dim"),
      ...optional(kind, widths.kind),
      ...optional(where, widths.where),
      GAP,
    ];
    return [
      span(selected ? "▸" : " ", "cyan", "bold"),
      span(digit > 0 ? `${digit} ` : "  ", "dim"),
      span(`${sign} `, label.style === FAILURE_STYLE ? "red" : label.style, sign !== "●" && "bold"),
      ...(selected && state.focus === "agents" ? styled(padded, "inverse") : padded),
      GAP,
      ...(label.text ? facts : []),
      ...text,
    ];
  };
  const panel = (title: string, name: keyof Lists): Content => {
    const rows = lists[name].slice(state.tops[name], state.tops[name] + heights[name]);
    const hidden = lists[name].flatMap((row) => row.type === "group" && !rows.includes(row) ? describeGroup(row) : []);
    const note = [range(state.tops[name], rows.length, lists[name].length), ...hidden].join(" · ");
    return { title, note, rows: rows.map(draw) };
  };
  return {
    queue: panel("NEEDS YOU", "queue"),
    agents: lists.agents.length > 0 ? panel("AGENTS", "agents") : emptyPanel("AGENTS", whyEmpty(state)),
  };
}

/** What a group's agents are, after their count. */
export function describeGroup({ group, agents }: Row & { type: "group" }): string {
  return `${agents.length} ${GROUP_WORDS[group]}`;
}

function cellsOf(row: Row, names: Map<string, string>, now: number): Cells {
  if (row.type === "agent") return agentCells(row.agent, names.get(row.agent.id)!, now);
  if (row.type === "ask") {
    const { by, at, seq, body, gone } = row.ask;
    const text = [span(`#${seq} ${gone ? "(asker gone) " : ""}`, "dim"), span(collapse(body.slice(0, MAX_MESSAGE)))];
    return { sign: "?", name: names.get(by.name)!, label: { text: "asks", style: "cyan" }, since: at, text };
  }
  const { group, agents, isOpen } = row;
  const members = isOpen ? [] : [span(agents.map(({ id }) => names.get(id)).join(", "), group === "dead" && "dim")];
  const resets = agents.flatMap(({ resets_at }) => resets_at ?? []);
  return {
    sign: isOpen ? "-" : "+",
    name: describeGroup(row),
    label: group === "dead" ? { text: "", style: "dim" } : { text: group, style: FAILURE_STYLE },
    since: Math.max(...agents.map(({ updated }) => updated)) * SECOND,
    text: [...resetNote(resets.length > 0 ? Math.min(...resets) : null, now), ...members],
  };
}

function agentCells(agent: AgentRow, name: string, now: number): Cells {
  const { state, failure, resets_at, message, info, place } = agent;
  const resting = !failure && (state === "idle" || isDead(agent));
  // The label names the failure, so its message need not.
  const words = collapse(message?.slice(0, MAX_MESSAGE) ?? "").replace(failure ? `${failure}: ` : "", "");
  const over = failure && failure !== "crash" && isDead(agent) ? [span(`${state} · `, "magenta")] : [];
  return {
    sign: failure ? "✗" : state === "blocked" ? "!" : "●",
    name,
    label: failure ? { text: failure, style: FAILURE_STYLE } : { text: state, style: stateStyle(state) },
    since: agent.updated * SECOND,
    kind: agent.agent ?? "",
    where: info?.where ?? place?.id,
    text: [...over, ...resetNote(resets_at, now), span(words, resting && "dim")],
  };
}

function resetNote(resetsAt: number | null, now: number): Line {
  return resetsAt ? [span(describeReset(resetsAt * SECOND, now), "yellow", "bold"), span(" · ", "dim")] : [];
}

function whyEmpty({ agents, filter }: State): string {
  return !agents ? "" : filter ? "no agent matches" : "no agents registered; `muxbus setup` wires them";
}

function optional(text: string | undefined, width: number): Line {
  return width > 0 ? [GAP, ...fit([span(text ?? "", "dim")], width)] : [];
}
