import { findAgent, saveMemory } from "../agents/registry/records.ts";
import { dueMentions, takeNews } from "../hook/briefing/news.ts";
import { writePrimer } from "../hook/briefing/primer.ts";
import { takeHolderNotices } from "../leases/notices/holders.ts";
import { type Due, dueFor, leasesFor, listWants, settleWants } from "../leases/notices/wants.ts";
import { SECOND } from "../platform/duration.ts";
import { withSlowWork } from "../store/outside_lock.ts";
import type { Reader } from "../store/table.ts";
import type { Member } from "./session.ts";

const USAGE = "Every result of a muxbus tool ends with your news, if there is any. Each item is told once.";

/** Whether a call may be a subagent's or a guest's, whose results the agent itself never sees. Its hooks can tell. */
export function leavesNewsToHooks({ agent: { memory }, isGuest }: Member): boolean {
  return Boolean(isGuest || memory?.delegations || memory?.subagents?.length);
}

/** Takes what the agent should hear. Its hooks go by the same memory, so nothing is told twice. */
export async function collectNews(member: Member): Promise<string[]> {
  if (leavesNewsToHooks(member)) return [];
  await fileFreeNotices(member);
  const { lines, isPrimer } = await takeNext(member);
  // The primer has no mentions. If they cannot be taken now, they stay due.
  return isPrimer ? [...lines, ...await collectNews(member).catch(() => [])] : lines;
}

/** Takes the news as soon as there is any, or nothing after `waitMs`. */
export async function awaitNews(member: Member, waitMs: number): Promise<string[]> {
  const { store, caller: { signal } } = member.context;
  const listener = store.listen("threads");
  const deadline = performance.now() + waitMs;
  try {
    while (true) {
      const news = await collectNews(member);
      const left = deadline - performance.now();
      if (news.length > 0 || left <= 0) return news;
      // Word of a lease rings another doorbell.
      await listener.next(Math.min(left, SECOND), signal);
    }
  } finally {
    listener.close();
  }
}

/** Files word of what the agent was refused and is free now. The daemon does that too, but none may be running. */
async function fileFreeNotices({ agent, context: { store, env, caller } }: Member): Promise<void> {
  const findDue = async (reader: Reader): Promise<Due[]> => {
    const wants = await listWants(reader, agent.id);
    return wants.length > 0 ? await dueFor(reader, wants, await leasesFor(reader, wants, env), true) : [];
  };
  const view = withSlowWork(store.withSignal(caller.signal));
  if ((await view.read(findDue)).length === 0) return;
  // A commit of its own, since a transaction cannot list the mentions that it has filed.
  await view.transact(async (tx) => settleWants(tx, await findDue(tx), () => agent));
}

function takeNext({ agent: { id }, context }: Member): Promise<{ lines: string[]; isPrimer: boolean }> {
  const { store, env, policy, caller } = context;
  // A client that has cancelled its call reads no result, so its news must stay due.
  return withSlowWork(store.withSignal(caller.signal)).transact(async (tx) => {
    const agent = await findAgent(tx, id, policy);
    if (!agent?.memory) return { lines: [], isPrimer: false };
    const briefed = { id, place: agent.place, memory: agent.memory, env: caller.env };
    const isPrimer = !agent.hooked && !agent.memory.primed;
    const { text, memory } = isPrimer
      ? await writePrimer(tx, briefed, USAGE)
      : await takeNews(tx, briefed, await dueMentions(tx, briefed));
    if (JSON.stringify(memory) !== JSON.stringify(agent.memory)) saveMemory(tx, agent, memory);
    return { lines: [...await takeHolderNotices(tx, { env, policy }, agent), ...text ? [text] : []], isPrimer };
  });
}
