import { resolveCaller } from "../../agents/identity/resolve.ts";
import { findThread, openThreads } from "../../threads/catalog.ts";
import { destinationOf, threadToRead } from "../../threads/destination.ts";
import { markEnded } from "../../threads/facts/marks.ts";
import { KINDS, type Message } from "../../threads/message.ts";
import { GLOBAL, type Thread } from "../../threads/thread.ts";
import { CEILING, readWindow } from "../../threads/reading/window.ts";
import { type OpenAsk, readAsks } from "../asks/list.ts";
import type { Context } from "../context.ts";

/** The threads at one moment, as a view shows them. */
export interface ThreadOverview {
  threads: Thread[];
  asks: OpenAsk[];
  /** The newest messages of one thread, oldest first, and how many came before them. */
  log: { thread: string; messages: Message[]; earlier: number };
}

/** The open threads, the open asks and the end of the thread `id`, which is empty if there is no such thread. */
export function threadOverview(context: Context, id: string): Promise<ThreadOverview> {
  return context.store.read(async (reader) => {
    const [threads, asks, thread] = await Promise.all([
      openThreads(reader),
      readAsks(reader, context),
      findThread(reader, id),
    ]);
    const { messages, recent, older } = await readWindow(reader, thread ? [thread] : [], [...KINDS], CEILING);
    const log = { thread: id, messages: await markEnded(reader, messages), earlier: recent + older - messages.length };
    return { threads, asks, log };
  });
}

/** The thread that a view starts with: the one that is named, else the caller's workspace's, else the last written to. */
export async function startingThread(context: Context, named: string | undefined): Promise<string> {
  const destination = await destinationOf(await resolveCaller(context, context.caller, { thread: named }));
  return await context.store.read(async (reader) => {
    const own = await threadToRead(reader, destination);
    if (own && (named || own.id !== GLOBAL)) return own.id;
    return (await openThreads(reader)).sort((a, b) => b.lastAt - a.lastAt)[0]!.id;
  });
}
