import type { Store } from "../../store/store.ts";
import { type Reader, type Table, type Transaction, values } from "../../store/table.ts";

/** The most bytes of an answer that are kept. */
export const MAX_ANSWER: number = 1024 * 1024;

// A value holds 64 KiB. A commit holds 800 KiB, and the last one also has the agent's record and its news.
const PIECE_BYTES = 60 * 1024;
const PIECES_WITH_RECORD = 8;
const SWEEP_BATCH = 50;

type TextKey = [at: number, tag: string];

const PIECES: Table<[...TextKey, index: number], string> = { name: "answer_text" };

/** Where an answer's text is stored. */
export interface TextRef {
  key: TextKey;
  pieces: number;
  /** Its size before it was cut to {@link MAX_ANSWER}. */
  bytes: number;
}

/** A text of which only as much is left to write as fits into one commit. */
export interface StagedText {
  ref: TextRef;
  /** Its first pieces, which are not stored yet. */
  head: string[];
}

/** Cuts a text into pieces, and stores those that would not fit into the commit that refers to it. */
export async function stageText(store: Store, text: string): Promise<StagedText> {
  const bytes = new TextEncoder().encode(text);
  const pieces = piecesOf(bytes.subarray(0, characterStart(bytes, MAX_ANSWER)));
  const key: TextKey = [store.now(), Math.random().toString(36).slice(2)];
  if (pieces.length > PIECES_WITH_RECORD) {
    await store.transact((tx) =>
      pieces.forEach((piece, index) => index >= PIECES_WITH_RECORD && tx.set(PIECES, [...key, index], piece))
    );
  }
  return { ref: { key, pieces: pieces.length, bytes: bytes.length }, head: pieces.slice(0, PIECES_WITH_RECORD) };
}

/** Stores the rest of a staged text. */
export function saveText(tx: Transaction, { ref, head }: StagedText): TextRef {
  head.forEach((piece, index) => tx.set(PIECES, [...ref.key, index], piece));
  return ref;
}

/** A stored text. Undefined if any of it has been deleted. */
export async function readText(reader: Reader, { key, pieces }: TextRef): Promise<string | undefined> {
  const found = await values(reader, PIECES, { prefix: key });
  return found.length === pieces ? found.join("") : undefined;
}

/** Deletes a stored text. */
export function deleteText(tx: Transaction, { key, pieces }: TextRef): void {
  for (let index = 0; index < pieces; index++) tx.delete(PIECES, [...key, index]);
}

/** Deletes a batch of the pieces written before a time, also those that no turn refers to. Returns whether more are left. */
export async function sweepTexts(tx: Transaction, before: number): Promise<boolean> {
  const old = await tx.list(PIECES, { end: [before], limit: SWEEP_BATCH });
  for (const { key } of old) tx.delete(PIECES, key);
  return old.length === SWEEP_BATCH;
}

function piecesOf(bytes: Uint8Array): string[] {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const pieces: string[] = [];
  for (let start = 0; start < bytes.length;) {
    const end = characterStart(bytes, start + PIECE_BYTES);
    pieces.push(decoder.decode(bytes.subarray(start, end)));
    start = end;
  }
  return pieces;
}

/** The offset at which the character that has the byte at `offset` begins. */
function characterStart(bytes: Uint8Array, offset: number): number {
  let start = Math.min(offset, bytes.length);
  while (((bytes[start] ?? 0) & 0xc0) === 0x80) start--;
  return start;
}
