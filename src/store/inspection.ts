// On opening a file, Deno KV reads three indexes of its own in the background, and panics if one is damaged. No `catch`
// sees that, so their pages are looked at first. SQLite reports damage anywhere else as an ordinary error.
import { damaged } from "./failures.ts";

/**
 * Where Deno KV's migrations put the roots of the two queue indexes and the expiry index. The schema is Deno's own and
 * may change, so a test compares these with a store that each runtime has made.
 */
export const INDEX_ROOTS: readonly number[] = [6, 8, 9];
// The first byte of a page says what it is. The numbers and offsets here are those of SQLite's file format.
const INDEX_BRANCH = 2;
const TREE_PAGES = [INDEX_BRANCH, 5, 10, 13];
const DEEPEST_TREE = 20;
const JOURNAL_HEADER = 32;
const FRAME_HEADER = 24;

interface Flaw {
  pageSize: number;
  /** From a root down to the page that is not part of a tree. */
  pages: number[];
}

const passed = new Set<string>();

/** Refuses the file of the store in `where` if it would crash the runtime. */
export function inspect(path: string, where: string): void {
  // Once only: closing any handle on the file drops the locks that SQLite holds on it for this process.
  if (passed.has(path)) return;
  const page = damagedPage(path);
  if (page !== undefined) throw damaged(where, `page ${page} of its file is unreadable`);
  passed.add(path);
}

function damagedPage(path: string): number | undefined {
  try {
    const flaw = findFlaw(path);
    if (!flaw || isInJournal(`${path}-wal`, flaw)) return undefined;
    // Another process may have been folding the journal into the file.
    return String(findFlaw(path)?.pages) === String(flaw.pages) ? flaw.pages.at(-1) : undefined;
  } catch {
    // Opening the store tells better why it cannot be read.
    return undefined;
  }
}

function findFlaw(path: string): Flaw | undefined {
  const file = Deno.openSync(path);
  const readAt = (offset: number): DataView | undefined => {
    const bytes = new Uint8Array(18);
    file.seekSync(offset, Deno.SeekMode.Start);
    return file.readSync(bytes) === bytes.length ? new DataView(bytes.buffer) : undefined;
  };
  try {
    const header = readAt(0);
    // "SQLi"
    if (header?.getUint32(0) !== 0x53514c69) return undefined;
    const pageSize = header.getUint16(16);
    for (const root of INDEX_ROOTS) {
      // No key of ours expires, so the search for those that do runs down the index's right edge.
      for (const pages = [root]; pages.length < DEEPEST_TREE;) {
        const page = readAt((pages.at(-1)! - 1) * pageSize);
        if (page && !TREE_PAGES.includes(page.getUint8(0))) return { pageSize, pages };
        if (page?.getUint8(0) !== INDEX_BRANCH) break;
        pages.push(page.getUint32(8));
      }
    }
    return undefined;
  } finally {
    file.close();
  }
}

/** SQLite reads a page from the journal if it is there, and the file's copy then says nothing. */
function isInJournal(path: string, { pageSize, pages }: Flaw): boolean {
  try {
    const bytes = Deno.readFileSync(path);
    const journal = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = JOURNAL_HEADER; at + FRAME_HEADER <= bytes.length; at += FRAME_HEADER + pageSize) {
      if (pages.includes(journal.getUint32(at))) return true;
    }
    return false;
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return false;
    throw error;
  }
}
