// Who may be resumed. A second program on one session would corrupt it, so any sign of life is a refusal.
import { findHarness } from "../../harnesses/harnesses.ts";
import { snapshots } from "../../panes/snapshots.ts";
import { SECOND } from "../../platform/duration.ts";
import { BusError } from "../../platform/errors.ts";
import { untilExited } from "../../platform/process/process_tree.ts";
import { isAwake, isFromEarlierBoot } from "../../platform/process/processes.ts";
import type { RegistryApi } from "../api/registry_api.ts";
import type { KnownAgent } from "../launches/known_agent.ts";
import { canCrash, stillRuns } from "../status/crash.ts";
import { isJustStarted, type Presence, presenceOf } from "./presence.ts";

// A program reports its end a moment before it exits.
const EXIT_TAKES_MS = 5 * SECOND;

/** Looks at an agent's program, and lets one that has reported its end finish. */
export async function lookBeforeResume(api: RegistryApi, { agent, launch }: KnownAgent): Promise<Presence> {
  const presence = await presenceOf(api, agent);
  if (presence.status === "running" && agent.state === "ended") {
    return await untilExited(presence.processes, api.caller.env, EXIT_TAKES_MS)
      ? await presenceOf(api, agent)
      : presence;
  }
  const predatesBoot = launch?.starter && isFromEarlierBoot(launch.starter, api.caller.env);
  return presence.status === "unknown" && predatesBoot ? { ...presence, status: "dead" } : presence;
}

/** Whether an agent is a coding agent with a session or a command on record. */
export function isResumable({ agent: { agent: kind, session }, launch }: KnownAgent): boolean {
  return Boolean(launch?.command || (session && (!kind || findHarness(kind))));
}

/** Whether an agent is dead, though nobody has stopped it and it has not been seen to exit. */
export async function hasDied(api: RegistryApi, { agent }: KnownAgent, presence: Presence): Promise<boolean> {
  if (presence.status !== "dead" || agent.stopped) return false;
  if (agent.dead || canCrash(agent)) return true;
  if (agent.state === "ended" || !agent.place) return false;
  // This one would not have told of its exit, so it counts only if its whole server went.
  const server = (await snapshots([agent.place], api.caller.env)).server(agent.place);
  return server.status !== "answered" || (server.instance !== "" && server.instance !== agent.place.instance);
}

/** The refusal for an agent that runs, is starting, or cannot be seen. `hasPane` if a pane was named for it. */
export function whyNotDead(
  api: RegistryApi,
  { agent }: KnownAgent,
  { status, processes: [process], pane }: Presence,
  hasPane: boolean,
): BusError | undefined {
  const { id } = agent;
  if (status === "dead") return undefined;
  if (process && !isAwake(process, api.caller.env)) {
    return new BusError("not_foreground", `${id} has not ended: its process ${process.pid} is only suspended`, {
      hint: "bring it back with `fg` in its pane, or use --force",
    });
  }
  if (process) {
    const inOwnPane = pane?.status === "present" && !hasPane;
    const where = inOwnPane ? `: pane ${pane.info.ref.id} runs ${pane.info.command}, not a shell` : "";
    return new BusError(inOwnPane ? "not_at_shell" : "already_running", `${id} is still running${where}`, {
      hint: `end it first with \`muxbus stop --id ${id}\`, or use --force`,
    });
  }
  if (pane?.status === "present" && isJustStarted(agent, api.registry.store.now())) {
    return new BusError("already_running", `${id} is starting in pane ${pane.info.ref.id}`, {
      hint: "look with `muxbus peek`, or use --force",
    });
  }
  if (pane?.status === "unknown") {
    return new BusError("unreachable", `cannot tell whether ${id} still runs: ${pane.reason}`, {
      hint: "run this where its pane can be reached, or use --force",
    });
  }
  if (pane || hasPane) return undefined;
  return new BusError("no_pane", `${id} has no pane, and is not known to have ended`, {
    hint: "name one, like --pane %9, or use --force",
  });
}

/** The refusal for an agent whose session runs under another name, as after a person or herdr has reopened it. */
export async function whySessionIsTaken(api: RegistryApi, { agent }: KnownAgent): Promise<BusError | undefined> {
  const { id, session, place } = agent;
  const { env } = api.caller;
  if (!session) return undefined;
  const sharing = (await api.agents()).filter((other) => other.id !== id && other.session === session);
  const now = api.registry.store.now();
  const other = sharing.find((each) => stillRuns(each, env) || (each.hooked && isJustStarted(each, now)));
  const server = place && (await snapshots([place], env)).server(place);
  const pane = server?.status === "answered" ? server.panes.find((each) => each.agent?.session === session) : undefined;
  const where = other ? `as ${other.id}` : pane && `in pane ${pane.ref.id}`;
  return where
    ? new BusError("already_running", `the session of ${id} is running ${where}`, {
      hint: "go on there, or use --force",
    })
    : undefined;
}
