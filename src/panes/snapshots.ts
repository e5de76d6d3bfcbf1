import type { Env } from "../platform/env.ts";
import { BusError } from "../platform/errors.ts";
import { goneError, type PaneInfo, type SnapshotResult } from "./multiplexer.ts";
import { multiplexerFor } from "./connect.ts";
import { isPaneId, type PaneRef, samePane, serverKey, type ServerRef } from "./pane.ts";

const QUICK_TIMEOUT_MS = 2000;
// When each server last ran into that timeout.
const hangs = new Map<string, { at: number; answer: SnapshotResult }>();

/** What is known of a pane. `gone` is proved; a pane that is `present` may still be dead. */
export type PaneStatus =
  | { status: "present"; info: PaneInfo }
  | { status: "gone"; reason: string }
  | { status: "unknown"; reason: string };

/** The answers of several servers. */
export interface Snapshots {
  /** What became of a pane. Unknown if its server was not among those asked. */
  pane(ref: PaneRef): PaneStatus;
  /** What a server answered. */
  server(ref: ServerRef): SnapshotResult;
}

/** Judges a pane by the answer of its own server. */
export function judgePane(ref: PaneRef, snapshot: SnapshotResult): PaneStatus {
  if (snapshot.status === "unreachable") return { status: "unknown", reason: snapshot.reason };
  if (snapshot.status === "stopped") {
    return { status: "gone", reason: `the ${ref.mux} server of ${ref.id} has stopped` };
  }
  const moved = ref.instance ? undefined : snapshot.moved?.get(ref.id);
  const info = snapshot.panes.find((pane) => samePane(pane.ref, { ...ref, instance: moved || ref.instance }));
  if (info) return { status: "present", info };
  if (snapshot.moved && !ref.instance && moved !== "" && isPaneId(ref.id)) {
    return { status: "unknown", reason: `pane ${ref.id} may have moved` };
  }
  if (isReplaced(ref, snapshot)) return { status: "gone", reason: `the id ${ref.id} now belongs to another pane` };
  return { status: "gone", reason: `pane ${ref.id} is gone` };
}

/** Whether the server's answer shows another pane under this pane's id. */
export function isReplaced(ref: PaneRef, snapshot: SnapshotResult): boolean {
  return snapshot.status === "answered" &&
    snapshot.panes.some((pane) => pane.ref.id === ref.id && !samePane(pane.ref, ref));
}

/** Asks each server that `refs` name, once and all at the same time. After an abort they are unreachable. */
export function snapshots(refs: Iterable<ServerRef>, env: Env, signal?: AbortSignal): Promise<Snapshots> {
  return askEach(refs, (server, inherited) => multiplexerFor(server, env).snapshot(inherited, { signal }));
}

/** `snapshots` for callers that can do without an answer: it gives up sooner, and skips a server that has just hung. */
export function quickSnapshots(refs: Iterable<ServerRef>, env: Env): Promise<Snapshots> {
  return askEach(refs, async (server, inherited) => {
    const [key, began] = [serverKey(server), performance.now()];
    const hang = hangs.get(key);
    if (hang && began - hang.at < QUICK_TIMEOUT_MS) return hang.answer;
    const answer = await multiplexerFor(server, env).snapshot(inherited, { timeoutMs: QUICK_TIMEOUT_MS });
    const at = performance.now();
    // Timers may fire a little early.
    if (answer.status === "unreachable" && at - began > QUICK_TIMEOUT_MS * 0.9) hangs.set(key, { at, answer });
    return answer;
  });
}

async function askEach(
  refs: Iterable<ServerRef>,
  ask: (server: ServerRef, inherited: string[]) => Promise<SnapshotResult>,
): Promise<Snapshots> {
  const all = [...refs];
  const servers = new Map(all.map((ref) => [serverKey(ref), ref]));
  const inherited = (key: string): string[] => all.filter((ref) => serverKey(ref) === key).flatMap(inheritedId);
  const answers = new Map(
    await Promise.all(
      [...servers].map(async ([key, ref]) => [key, await ask(ref, inherited(key))] as const),
    ),
  );
  const server = (ref: ServerRef): SnapshotResult =>
    answers.get(serverKey(ref)) ?? { status: "unreachable", reason: "its server was not asked" };
  return { server, pane: (ref) => judgePane(ref, server(ref)) };
}

// A pane that is known by its id alone may have moved since, and only its server can tell where to.
function inheritedId({ id, instance }: Partial<PaneRef>): string[] {
  return id && !instance && isPaneId(id) ? [id] : [];
}

/** What its server says of one pane. Throws `gone` or `unreachable` unless it is present. */
export async function requirePane(ref: PaneRef, env: Env): Promise<PaneInfo> {
  const found = (await snapshots([ref], env)).pane(ref);
  if (found.status === "present") return found.info;
  if (found.status === "gone") throw goneError(found.reason);
  throw new BusError("unreachable", `cannot reach pane ${ref.id}: ${found.reason}`, {
    hint: `run this where its ${ref.mux} server can be reached`,
  });
}
