import { setTimeout as sleep } from "node:timers/promises";
import { readHistory } from "../torture/checker/history.ts";
import type { Morning } from "../torture/checker/night_history.ts";
import { judgeNight } from "../torture/checker/night_verdict.ts";
import type { Verdict } from "../torture/checker/verdict.ts";
import type { Dice } from "../torture/dice.ts";
import { torture } from "../torture/run.ts";
import { readOutbox, type Recipient } from "../torture/talking.ts";
import { harmDaemon, killAgent, killServer, suspendAgent } from "./faults.ts";
import type { Herd } from "./herd.ts";
import { Person } from "./person.ts";
import { readMarks } from "./plan.ts";

// The torture workload takes every core, so it runs in bursts.
const BURST_EVERY_MS = 60_000;
const SERVER_LASTS_MS = 300_000;
// On a busy machine a small herd can go for a minute without a denial of git.
const EXTRA_ROUNDS = 120;
const EXTRA_MS = 2000;
const SETTLE_MS = 30_000;

/** How long a night lasts, and each burst of the torture workload, in seconds. */
export interface Terms {
  seconds: number;
  burst: number;
  /** Whom that workload mentions. */
  recipients: Recipient[];
}

/** Runs the herd and the torture workload under faults, and judges the history. It goes on while a sort has no case. */
export async function night(herd: Herd, dice: Dice, { seconds, burst, recipients }: Terms): Promise<Verdict> {
  const { arena } = herd;
  const person = new Person(herd);
  await herd.spawn();
  const over = new AbortController();
  const pause = (ms: number): Promise<boolean> => sleep(ms, true, { signal: over.signal }).catch(() => false);
  let serverLostAt = Date.now() + Math.min(seconds * 500, SERVER_LASTS_MS);
  const workers: ((dice: Dice) => Promise<void>)[] = [
    async (dice) => {
      for (let going = burst > 0; going;) {
        const { unjudged } = await torture(arena, dice, recipients, burst);
        going = await pause(unjudged.length > 0 ? EXTRA_MS : BURST_EVERY_MS);
      }
    },
    // One at a time, so that each resume is owed the whole herd.
    async (dice) => {
      for (let count = 0; await pause(dice.between(500, 3000)); count++) {
        if (count >= 2 && Date.now() > serverLostAt) {
          await killServer(herd, dice);
          serverLostAt = Date.now() + SERVER_LASTS_MS;
        } else await (count % 2 === 0 ? suspendAgent : killAgent)(herd, person, dice);
      }
    },
    async (dice) => {
      for (let count = 0; await pause(dice.between(1000, count < 2 ? 4000 : 12_000)); count++) {
        await harmDaemon(herd, dice, count % 2 === 0 ? "stop" : "kill");
      }
    },
    async (dice) => {
      while (await pause(dice.between(500, 4000))) await person.mention(dice.pick([...herd.members.keys()]));
    },
    async () => {
      await pause(seconds * 1000);
      for (let extra = 0; extra < EXTRA_ROUNDS && verdictOn(herd).unjudged.length > 0; extra++) await pause(EXTRA_MS);
      over.abort();
    },
  ];
  await Promise.all(workers.map((work) => work(dice.fork())));
  return await settle(herd, person);
}

function verdictOn({ arena }: Herd): Verdict {
  return judgeNight(readHistory(arena.historyPath, { growing: true }));
}

/** Lets the agents finish, and gives mentions and notifications time to arrive. */
async function settle(herd: Herd, person: Person): Promise<Verdict> {
  const { arena, plan } = herd;
  await Deno.writeTextFile(plan.morning, "");
  await herd.untilAll("finished", ({ hasFinished }) => hasFinished);
  await person.finish();
  const deadline = Date.now() + SETTLE_MS;
  while (true) {
    const morning = await lookAround(herd);
    const history = readHistory(arena.historyPath, { growing: true });
    const verdict = judgeNight([...history, morning]);
    if (verdict.violations.length === 0 || Date.now() > deadline) {
      arena.record(morning);
      return verdict;
    }
    await sleep(500);
  }
}

async function lookAround({ arena, plan }: Herd): Promise<Morning> {
  const outbox = await readOutbox(arena);
  const args = ["history", "--since", "14d", "--limit", "10000", "--json"];
  const { from, entries } = await arena.sandbox.json<Morning["report"]>(args);
  const report = { from: from * 1000, entries: entries.map(({ id, kind, text }) => ({ id, kind, text })) };
  return { type: "morning", files: readMarks(plan), outbox, report };
}
