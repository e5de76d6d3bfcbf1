import type { Table } from "../../store/table.ts";
import type { Draft } from "./draft.ts";

/** What one commit leaves for an agent to hear. */
export interface Letter {
  /** Files that it has sighted and that have changed. Whether that is still news is decided when it is told. */
  paths: string[];
  /** Notices that are ready as they are. */
  lines: string[];
}

/** The letters, by the agent's key and the number of the commit. */
export const INBOXES: Table<[agent: number, serial: number], Letter> = { name: "file-inbox" };

const MAX_CHARS = 15_000;
const NEARLY_FULL = 12_000;
const MAX_LETTERS = 250;

/** Leaves something for an agent. False if this commit's letter to it is full. */
export async function post(draft: Draft, agent: number, kind: keyof Letter, text: string): Promise<boolean> {
  const letter = await draft.get(INBOXES, [agent, draft.serial]) ?? { paths: [], lines: [] };
  if (letter[kind].includes(text)) return true;
  const chars = [...letter.paths, ...letter.lines, text].reduce((sum, each) => sum + each.length, 0);
  if (chars > NEARLY_FULL) draft.fill();
  if (chars > MAX_CHARS) return false;
  letter[kind].push(text);
  draft.set(INBOXES, [agent, draft.serial], letter);
  return true;
}

/** Empties an agent's inbox, the letter of this draft included. */
export async function takeLetters(draft: Draft, agent: number): Promise<Letter> {
  const stored = await draft.list(INBOXES, { prefix: [agent], limit: MAX_LETTERS });
  const serials = new Set([...stored.map(({ key }) => key[1]), draft.serial]);
  const all: Letter = { paths: [], lines: [] };
  for (const serial of serials) {
    const letter = await draft.get(INBOXES, [agent, serial]);
    if (!letter) continue;
    all.paths.push(...letter.paths);
    all.lines.push(...letter.lines);
    draft.delete(INBOXES, [agent, serial]);
  }
  return { paths: [...new Set(all.paths)], lines: [...new Set(all.lines)] };
}
