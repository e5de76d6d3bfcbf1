import type { HookEvent, Payload } from "../harnesses/harness.ts";
import { cwdOf, type HookCall } from "./call.ts";

/** The event with the files that its tool really means, for a harness that completes paths after the hook has run. */
export async function withNamedFiles(call: HookCall, payload: Payload): Promise<HookEvent> {
  const { event, harness: { namedFile }, caller: { env } } = call;
  const { agentEvent } = event;
  if (!namedFile || !("call" in agentEvent) || !agentEvent.call) return event;
  const site = { payload, cwd: cwdOf(call), env };
  const files = await Promise.all(
    agentEvent.call.files.map(async (use) => ({ ...use, path: await namedFile(use.path, site) })),
  );
  return { ...event, agentEvent: { ...agentEvent, call: { ...agentEvent.call, files } } };
}
