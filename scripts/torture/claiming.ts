import { setTimeout as sleep } from "node:timers/promises";
import type { Arena } from "./arena.ts";
import type { Claim, Grant } from "./checker/history.ts";
import type { Client } from "./client.ts";
import type { Dice } from "./dice.ts";

type Terms = Pick<Claim, "name" | "resources" | "capacity" | "ttl" | "wait">;

const EXCLUSIVE = [["a"], ["a"], ["a"], ["b"], ["a", "b"], ["b", "a"]];
const SHARED = [["p"], ["p"], ["p"], ["q"], ["p", "q"]];
// Everybody turns to the shared resources at once, or their slots would seldom run out.
const PHASE_MS = 1500;
// It runs until it is told to end, so the driver knows on its own clock when it was certainly running.
const COMMAND = 'echo "in $MUXBUS_LEASE_TOKEN $MUXBUS_LEASE_SLOT"; read word; echo "out $word"';
// A claim and its release are separate processes, and must be one holder.
const HOLDER = { MUXBUS_PID: String(Deno.pid) };

/** Claims something, bare or for a command, holds it for a moment and gives it back. */
export async function claimOnce(arena: Arena, dice: Dice): Promise<void> {
  const style = dice.pick(["bare", "bare", "with", "with", "renew"]);
  const shared = Math.floor(Date.now() / PHASE_MS) % 3 === 0;
  const terms: Terms = {
    name: arena.unique("c"),
    resources: dice.pick(shared ? SHARED : EXCLUSIVE),
    capacity: shared ? 2 : 1,
    ttl: style === "renew" || dice.chance(15) ? 400 : 3000,
    wait: dice.pick([0, 300, 30_000, 30_000, 30_000]),
  };
  const holdMs = dice.chance(terms.ttl < 1000 ? 20 : 0) ? dice.between(400, 900) : dice.between(5, 80);
  const { name, resources, capacity, ttl, wait } = terms;
  const flags = [...resources, "--as", name, "--ttl", `${ttl}ms`, "--slots", String(capacity)];
  if (wait > 0) flags.push("--wait", `${wait}ms`);
  if (style === "renew") flags.push("--renew");
  const args = style === "bare" ? ["claim", ...flags, "--json"] : ["with", ...flags, "--", "sh", "-c", COMMAND];
  const client = arena.start(["thread", ...args], HOLDER);
  const queued = client.prints("stderr", /waiting up to/);
  const grant = style === "bare" ? await holdBare(arena, client, terms, holdMs) : await holdWith(client, terms, holdMs);
  const { end, killedAt } = await client.ended;
  const gaveUp = /gave up after/.test(client.stderr);
  arena.record({ type: "claim", ...terms, start: client.start, end, killedAt, queuedAt: await queued, gaveUp, grant });
}

async function holdBare(arena: Arena, client: Client, terms: Terms, holdMs: number): Promise<Grant | undefined> {
  const { code, end: seenAt, killedAt } = await client.ended;
  const release = async (): Promise<boolean> =>
    (await arena.start(["thread", "release", ...terms.resources, "--as", terms.name], HOLDER).ended).code === 0;
  // The claim of a killed client may have landed.
  if (killedAt !== undefined) await release();
  if (code !== 0) return undefined;
  const holds: { Seq: number; Slot?: number }[] = JSON.parse(client.stdout);
  await sleep(holdMs);
  const usedUntil = Date.now();
  return { token: holds[0]!.Seq, slots: holds.map(({ Slot = 1 }) => Slot), seenAt, usedUntil, lasted: await release() };
}

async function holdWith(client: Client, { resources }: Terms, holdMs: number): Promise<Grant | undefined> {
  const seenAt = await client.prints("stdout", /^in .*\n/);
  if (seenAt === undefined) return undefined;
  const [token = NaN, ...slots] = client.stdout.split("\n")[0]!.split(" ").slice(1).map(Number);
  await sleep(holdMs);
  const toldAt = Date.now();
  await client.finishInput("now\n");
  const { code } = await client.ended;
  const killedAt = client.kill?.group ? client.kill.at : seenAt;
  return {
    token,
    slots: resources.map((_, index) => slots[index] ?? slots[0]!),
    seenAt,
    usedUntil: client.stdout.includes("out now") ? toldAt : Math.min(toldAt, killedAt),
    lasted: code === 0 && !client.stderr.includes("warning"),
  };
}
