import { findFormer, findLaunch, saveLaunch } from "../agents/launches/launch_records.ts";
import { lastingVariables, seenCommand } from "../agents/launches/start_command.ts";
import type { Agent } from "../agents/registry/agent.ts";
import { journalEnd } from "../agents/registry/journal.ts";
import { storedAgent } from "../agents/registry/records.ts";
import { sameProcess } from "../platform/process/processes.ts";
import type { Reader, Transaction } from "../store/table.ts";
import type { HookAgent } from "./attribution/hook_agent.ts";
import { cwdOf, type HookCall } from "./call.ts";

/** Records how an agent was started, if this is the first event of its process. `before` is its last record. */
export async function recordLaunch(
  tx: Transaction,
  call: HookCall,
  { id, location }: HookAgent,
  before: Agent | undefined,
): Promise<void> {
  const { event: { agentEvent, session }, caller: { env }, harness, kind } = call;
  if (!location?.commandLine || agentEvent.type === "end" || sameProcess(location.process, before?.process)) return;
  const old = await findLaunch(tx, id);
  const isOurs = old?.token !== undefined && old.token === env.MUXBUS_LAUNCH;
  // The command that muxbus was given says more than the process does.
  const given = isOurs && old.command?.kind === kind ? old : undefined;
  const isNew = agentEvent.type === "start" && agentEvent.fresh && session !== undefined;
  saveLaunch(tx, id, {
    command: given?.command ?? (kind === harness.kind ? seenCommand(harness, location.commandLine) : undefined),
    cwd: cwdOf(call),
    variables: lastingVariables(env, harness),
    window: isOurs ? old.window : undefined,
    token: given?.token,
    began: isNew ? { session, position: journalEnd(tx) } : undefined,
  });
}

/** The record that an agent had until it rested for so long that the record expired. */
export async function expiredRecord(reader: Reader, call: HookCall, hookAgent: HookAgent): Promise<Agent | undefined> {
  const { id, location } = hookAgent;
  const last = await storedAgent(reader, id) ?? (await findFormer(reader, id, call.caller.env))?.agent;
  const isSame = last?.session === call.event.session || sameProcess(last?.process, location?.process);
  return isSame ? last : undefined;
}
