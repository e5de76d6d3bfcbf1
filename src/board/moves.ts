// The list moves as agents report. A key that is pressed just after a move was aimed at the list as it stood before.
import { type Layout, numberedAgents, rowKeys } from "./layout.ts";
import { REACTION_MS } from "./seen_request.ts";
import type { State } from "./state.ts";

/** Notes what has changed place, and when. A move that the person made with a key surprises nobody. */
export function trackMoves(state: State, layout: Layout, byKey: boolean): Partial<State> {
  const { order, now } = state;
  const digits = numberedAgents(state, layout).map(({ id }, index) => {
    const { agent = id, movedAt = 0 } = state.digits[index] ?? {};
    return { agent: id, movedAt: agent === id ? movedAt : byKey ? 0 : now };
  });
  const rows = rowKeys(layout);
  if (rows.length === order.rows.length && rows.every((key, index) => key === order.rows[index])) return { digits };
  if (byKey || state.digits.length === 0) return { digits, order: { rows, formers: [] }, unsureUntil: 0 };
  return { digits, order: { rows, formers: [...recent(state), { rows: order.rows, until: now + REACTION_MS }] } };
}

/** Holds back the keys that act if, a moment ago, the same step would have selected another row. */
export function afterSelecting(before: State, after: State): State {
  const { selected: from = "", order } = before;
  const to = after.selected ?? from;
  const step = order.rows.indexOf(to) - order.rows.indexOf(from);
  const isSure = to === from || recent(before).every(({ rows }) => rows[rows.indexOf(from) + step] === to);
  return isSure ? after : { ...after, unsureUntil: before.now + REACTION_MS };
}

function recent({ order, now }: State): State["order"]["formers"] {
  return order.formers.filter(({ until }) => now < until);
}
