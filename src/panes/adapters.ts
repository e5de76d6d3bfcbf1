import type { MultiplexerAdapter } from "./adapter.ts";
import { herdr } from "./herdr/adapter.ts";
import { tmux } from "./tmux/adapter.ts";

const TABLE = [tmux, herdr] as const;

/** The name of a multiplexer that muxbus speaks to. */
export type MuxName = (typeof TABLE)[number]["name"];

/** An adapter of the table. */
export type ListedAdapter = MultiplexerAdapter<MuxName>;

/** All multiplexers. The first one opens panes for a caller that is in none. */
export const MULTIPLEXERS: readonly [ListedAdapter, ...ListedAdapter[]] = TABLE;

/** The names of all multiplexers. */
export const MUX_NAMES: readonly MuxName[] = MULTIPLEXERS.map(({ name }) => name);

/** The variables that hold a pane's id. */
export const PANE_ID_VARIABLES: readonly string[] = MULTIPLEXERS.map(({ variables }) => variables.pane);

/** The variables that say where a process is, which a process that works for everybody must not inherit. */
export const PERSONAL_PANE_VARIABLES: readonly string[] = MULTIPLEXERS.flatMap(({ variables }) => variables.personal);

/** The adapter of a pane, workspace or server. Undefined if a newer muxbus stored a multiplexer that this one lacks. */
export function adapterOf({ mux }: { mux: MuxName }): ListedAdapter | undefined {
  return MULTIPLEXERS.find(({ name }) => name === mux);
}
