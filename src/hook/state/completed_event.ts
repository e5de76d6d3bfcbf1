import { isProgram } from "../../agents/identity/origin.ts";
import type { HookEvent } from "../../harnesses/harness.ts";
import { commandLineOf } from "../../platform/process/processes.ts";
import type { HookCall } from "../call.ts";

/** The call's event, with what its harness learns from the program that runs the hook. */
export async function completedEvent({ event, harness, caller }: HookCall): Promise<HookEvent> {
  const commandLine = (): string[] => {
    const program = caller.processes().slice(1).find(isProgram);
    return (program && commandLineOf(program.pid)) ?? [];
  };
  return await harness.complete?.(event, { env: caller.env, commandLine }) ?? event;
}
