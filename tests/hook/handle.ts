import { handleHook as handle, type HookInput } from "../../src/hook/handle.ts";
import type { Context } from "../../src/ops/context.ts";

export const loadShellReader = () => import("../../src/files/shell_reader.ts");

/** One hook call in this process. */
export function handleHook(context: Context, input: Omit<HookInput, "loadShellReader">) {
  return handle(context, { ...input, loadShellReader });
}
