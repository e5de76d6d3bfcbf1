import { setTimeout as sleep } from "node:timers/promises";
import { Peer } from "../../tests/support/socket.ts";
import { within } from "../../tests/support/until.ts";
import type { Arena } from "./arena.ts";
import type { Wait } from "./checker/history.ts";
import type { Client } from "./client.ts";
import type { Dice } from "./dice.ts";

const PATIENCE_MS = 15_000;

type Answer = Pick<Wait, "outcome" | "saw">;
type Seen = Answer & Pick<Wait, "reportedAt">;

interface Trial {
  arena: Arena;
  dice: Dice;
  id: string;
  /** No other wait is for it. */
  state: string;
  /** Connected for this trial alone. */
  peer: Peer;
}

const TRIALS: Record<Wait["via"], (trial: Trial) => Promise<Seen | undefined>> = {
  cli: byCommand,
  socket: bySocket,
  subscription: bySubscription,
  pulses: byPulses,
};

/** Waits for a state of the agent `id`, and reports that state meanwhile. The ways to wait take turns, across rounds. */
export async function waitOnce(arena: Arena, dice: Dice, id: string): Promise<void> {
  const connection = await Deno.connect({ transport: "unix", path: arena.sandbox.socket }).catch(() => undefined);
  // This starts the next daemon.
  if (!connection) return void await report(arena, id, "idle");
  const ways = Object.keys(TRIALS) as Wait["via"][];
  const via = ways[arena.count("waits") % ways.length]!;
  const [peer, state, start] = [new Peer(connection), arena.unique("s"), Date.now()];
  const seen = await TRIALS[via]({ arena, dice, id, state, peer }).finally(() => peer.close());
  if (seen) arena.record({ type: "wait", via, state, start, ...seen, end: Date.now() });
}

async function byCommand({ arena, dice, id, state }: Trial): Promise<Seen> {
  const client = arena.start(["wait", "--id", id, "--state", state]);
  await sleep(dice.between(0, 200));
  const seen = await patiently(await report(arena, id, state), replyOf(client).then(answerTo));
  client.signal("SIGKILL", true);
  return seen;
}

async function bySocket({ arena, id, state, peer }: Trial): Promise<Seen> {
  const answer = peer.ask("wait", { id, state }).catch(() => undefined).then(answerTo);
  return await patiently(await report(arena, id, state), answer);
}

/** A subscription says when it has begun, so it is owed even a state that is gone at once. */
async function bySubscription({ arena, id, state, peer }: Trial): Promise<Seen | undefined> {
  if (!(await peer.ask("subscribe", { id, state }).catch(() => undefined))?.result) return undefined;
  const answer = peer.read().catch(() => undefined).then((event): Answer => ({
    outcome: event?.state === state ? "woken" : "cut",
  }));
  const reportedAt = await report(arena, id, state);
  await report(arena, id, "idle");
  return await patiently(reportedAt, answer);
}

/**
 * A `wait` does not say when it has begun. So two agents take turns at having the state for an instant, with a rising
 * number, and it waits for both: whichever number it sees first, it is owed the next.
 */
async function byPulses({ arena, id, state, peer }: Trial): Promise<Seen | undefined> {
  const ids = [`${id}/even`, `${id}/odd`];
  const client = arena.start(["wait", "--id", ids.join(), "--all", "--edge", "--state", state]);
  const reportedAt = Date.now();
  try {
    for (let number = 0; !await within(20, client.ended); number++) {
      if (Date.now() - reportedAt > 2 * PATIENCE_MS) return { reportedAt, outcome: "asleep" };
      for (const params of [{ state, message: String(number) }, { state: "idle" }]) {
        const reply = await peer.ask("agent.report", { id: ids[number % 2], ...params }).catch(() => undefined);
        if (!reply?.result) return undefined;
      }
    }
    const matched = (await replyOf(client))?.result?.matched;
    return { reportedAt, outcome: matched ? "woken" : "cut", saw: matched?.map(({ message }) => Number(message)) };
  } finally {
    client.signal("SIGKILL", true);
  }
}

interface Reply {
  result?: { already: boolean; matched: { message: string }[] };
}

async function replyOf(client: Client): Promise<Reply | undefined> {
  return (await client.ended).code === 0 ? JSON.parse(client.stdout) : undefined;
}

function answerTo(reply: Reply | undefined): Answer {
  return { outcome: !reply?.result ? "cut" : reply.result.already ? "already" : "woken" };
}

async function patiently(reportedAt: number, answer: Promise<Answer>): Promise<Seen> {
  return { reportedAt, ...await within(PATIENCE_MS, answer) ? await answer : { outcome: "asleep" } };
}

/** Reports a state until that is acknowledged, and returns when it was. */
async function report(arena: Arena, id: string, state: string): Promise<number> {
  for (let tries = 1;; tries++) {
    const client = arena.start(["report", "--id", id, "--state", state]);
    const { code, end } = await client.ended;
    if (code === 0) return end;
    if (tries === 50) throw new Error(`no report gets through: ${client.stderr}`);
  }
}
