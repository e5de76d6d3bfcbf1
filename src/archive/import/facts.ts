import type { Transaction } from "../../store/table.ts";
import { findThread } from "../../threads/catalog.ts";
import {
  endingOf,
  endStatement,
  findStatement,
  hasRoomForFact,
  standingFact,
  stateFact,
} from "../../threads/facts/facts.ts";
import { shareFact } from "../../threads/teams.ts";
import type { ItemOf } from "../format.ts";
import type { Outcome, StateImportContext } from "./state.ts";
import { seqHere } from "./thread.ts";

/** Adds a fact or a withdrawn event. An ending holds, whichever side knows of it, and of two facts the later stands. */
export async function importFact(tx: Transaction, context: StateImportContext, item: ItemOf<"fact">): Promise<Outcome> {
  const here = (seq: number | undefined): number | undefined => seq === undefined ? seq : seqHere(context, seq);
  const [seq, thread] = [here(item.message.seq), await findThread(tx, item.message.thread)];
  if (seq === undefined || !thread) return "skipped";
  const message = { ...item.message, seq, ends: here(item.message.ends), ordinal: 0 };
  const fact = { message, team: item.team, ending: item.ending && { ...item.ending, seq: here(item.ending.seq) } };
  const known = await findStatement(tx, seq);
  if (known && (known.ending || !fact.ending)) return "present";
  const ending = endingOf(fact, tx.now);
  if (ending) {
    await endStatement(tx, thread, fact, ending);
    return "added";
  }
  if (message.key === undefined || seq <= context.floor) return "skipped";
  const rival = (await standingFact(tx, thread, message.key))?.message;
  if (rival && rival.at >= message.at) {
    await endStatement(tx, thread, fact, { how: "replaced", at: rival.at, seq: rival.seq, by: rival.by });
    return "skipped";
  }
  if (!rival && !await hasRoomForFact(tx, thread)) return "skipped";
  await stateFact(tx, thread, fact);
  await shareFact(tx, fact);
  return "added";
}
