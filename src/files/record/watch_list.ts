// The files that an agent has sighted, with the stamp that each had, in pages in the order of use. It is only an index:
// it lets a hook find changed files with one `stat` each, and read no file's record until then.
import type { Table } from "../../store/table.ts";
import { stampOf } from "../disk.ts";
import type { Draft } from "./draft.ts";
import { saveTrackedAgent, type TrackedAgent } from "./tracked_agent.ts";

/** Stamps by path. */
type Page = Record<string, string>;

/** A file whose stamp is no longer that on a page. */
export interface Suspect {
  path: string;
  page: number;
}

/** The pages, by the agent's key. */
export const WATCH_LISTS: Table<[agent: number, page: number], Page> = { name: "file-watch" };

const PAGE_SIZE = 64;
const MAX_PAGES = 128;

/** Has an agent watch a file, and returns the page that it is on. A file that is used again moves to the newest pages. */
export async function watch(
  draft: Draft,
  agent: TrackedAgent,
  file: { path: string; stamp: string; page: number | undefined },
): Promise<number> {
  if (file.page !== undefined && file.page >= agent.lastPage - 1) {
    await restamp(draft, agent, { path: file.path, page: file.page }, file.stamp);
    return file.page;
  }
  if (file.page !== undefined) await restamp(draft, agent, { path: file.path, page: file.page }, undefined);
  let page = await draft.get(WATCH_LISTS, [agent.key, agent.lastPage]) ?? {};
  if (Object.keys(page).length >= PAGE_SIZE) {
    page = {};
    agent.lastPage++;
    if (agent.lastPage - agent.firstPage >= MAX_PAGES) draft.delete(WATCH_LISTS, [agent.key, agent.firstPage++]);
    saveTrackedAgent(draft, agent);
  }
  page[file.path] = file.stamp;
  draft.set(WATCH_LISTS, [agent.key, agent.lastPage], page);
  return agent.lastPage;
}

/** Gives a watched file a new stamp, or with none takes it off its page. */
export async function restamp(
  draft: Draft,
  agent: TrackedAgent,
  { path, page: number }: Suspect,
  stamp: string | undefined,
): Promise<void> {
  const page = await draft.get(WATCH_LISTS, [agent.key, number]) ?? {};
  if (page[path] === stamp || (!(path in page) && Object.keys(page).length > PAGE_SIZE)) return;
  if (stamp === undefined) delete page[path];
  else page[path] = stamp;
  draft.set(WATCH_LISTS, [agent.key, number], page);
}

/** Ends all of an agent's sightings, as when its conversation is gone. */
export function forgetAll(draft: Draft, agent: TrackedAgent): void {
  for (let page = agent.firstPage; page <= agent.lastPage; page++) draft.delete(WATCH_LISTS, [agent.key, page]);
  agent.firstPage = ++agent.lastPage;
  agent.lastHold = agent.reflog = undefined;
  saveTrackedAgent(draft, agent);
}

/** Looks at the two newest pages, and at one older page in turn. */
export async function someSuspects(draft: Draft, agent: TrackedAgent): Promise<Suspect[]> {
  const { firstPage, lastPage, rotatedTo = -1 } = agent;
  const older = rotatedTo > firstPage && rotatedTo < lastPage ? rotatedTo - 1 : lastPage - 2;
  const numbers = [lastPage, lastPage - 1, older].filter((number) => number >= firstPage);
  if (older >= firstPage && older !== rotatedTo) {
    agent.rotatedTo = older;
    saveTrackedAgent(draft, agent);
  }
  const pages = await Promise.all(numbers.map((number) => draft.get(WATCH_LISTS, [agent.key, number])));
  return pages.flatMap((page, index) => suspectsOn(page ?? {}, numbers[index]!));
}

/** Looks at every page. */
export async function allSuspects(draft: Draft, agent: TrackedAgent): Promise<Suspect[]> {
  const pages = await draft.list(WATCH_LISTS, { prefix: [agent.key], reverse: true });
  return pages.flatMap(({ key: [, number], value }) => suspectsOn(value, number));
}

function suspectsOn(page: Page, number: number): Suspect[] {
  return Object.keys(page).filter((path) => stampOf(path) !== page[path]).map((path) => ({ path, page: number }));
}
