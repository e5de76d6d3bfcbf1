import { within } from "../../tests/support/until.ts";
import type { Arena } from "./arena.ts";
import { readHistory } from "./checker/history.ts";
import { judge, type Verdict } from "./checker/verdict.ts";
import { claimOnce } from "./claiming.ts";
import type { Dice } from "./dice.ts";
import { killOne, stopOne } from "./faults.ts";
import { drainMentions, mentionOnce, playTurn, postOnce, type Recipient } from "./talking.ts";
import { waitOnce } from "./waiting.ts";

const CLAIMANTS = 5;
const EXTRA_ROUNDS = 8;
const EXTRA_SECONDS = 5;
// Well past the longest wait of the workload.
const HUNG_MS = 90_000;

interface LoggedMessage {
  Seq: number;
  Kind: string;
  By: { Name: string };
  Resource: string;
  Body: string;
  ExpiresAt: string | null;
}

/** Runs the workload under faults, and judges its history. A busy machine gets more time to meet each sort of case. */
export async function torture(arena: Arena, dice: Dice, recipients: Recipient[], seconds: number): Promise<Verdict> {
  for (let extra = 0;; extra++) {
    await playRound(arena, dice, recipients, extra === 0 ? seconds : EXTRA_SECONDS);
    await drainMentions(arena, dice, recipients);
    await recordThread(arena);
    const verdict = judge(readHistory(arena.historyPath, { growing: true }));
    if (verdict.unjudged.length === 0 || verdict.violations.length > 0 || extra === EXTRA_ROUNDS) return verdict;
  }
}

async function playRound(arena: Arena, dice: Dice, recipients: Recipient[], seconds: number): Promise<void> {
  const deadline = Date.now() + seconds * 1000;
  const going = (): boolean => Date.now() < deadline;
  const workers: ((dice: Dice) => Promise<void>)[] = [
    ...Array.from({ length: CLAIMANTS }, () => (dice: Dice) => claimOnce(arena, dice)),
    ...["w1", "w2"].map((id) => (dice: Dice) => waitOnce(arena, dice, id)),
    ...recipients.filter(({ hooked }) => hooked).map((agent) => (dice: Dice) => playTurn(arena, dice, agent)),
    (dice) => postOnce(arena, dice),
    (dice) => postOnce(arena, dice),
    (dice) => mentionOnce(arena, dice, recipients),
    (dice) => killOne(arena, dice),
    (dice) => stopOne(arena, dice),
  ];
  const working = Promise.all(workers.map(async (step) => {
    for (const own = dice.fork(); going();) await step(own);
  }));
  if (!await within(seconds * 1000 + HUNG_MS, working)) {
    const commands = [...arena.clients].map(({ args }) => `muxbus ${args.join(" ")}`);
    throw new Error(`the round does not end; still running: ${commands.join("; ") || "a request to the daemon"}`);
  }
}

/** Adds the messages that no earlier call has read. */
async function recordThread(arena: Arena): Promise<void> {
  const nextPage = ["thread", "log", "--unread", "--as", "checker", "--limit", "200", "--json"];
  for (let page: LoggedMessage[]; (page = await arena.sandbox.json(nextPage)).length > 0;) {
    for (const { Seq: seq, Kind: kind, By, Resource: resource, Body: body, ExpiresAt } of page) {
      const expiresAt = ExpiresAt ? Date.parse(ExpiresAt) : undefined;
      arena.record({ type: "message", seq, kind, by: By.Name, resource, body, expiresAt });
    }
  }
}
