import { readPolicy } from "../../src/agents/registry/policy.ts";
import { findAgent } from "../../src/agents/registry/records.ts";
import { findHarness } from "../../src/harnesses/harnesses.ts";
import { reportEvent } from "../../src/hook/report.ts";
import { NO_TICKET } from "../../src/hook/ticket.ts";
import type { Store } from "../../src/store/store.ts";
import type { World } from "../support/store.ts";
import { loadShellReader } from "./handle.ts";

export const KINDS = ["claude", "codex", "gemini", "opencode", "copilot", "pi", "qwen"];

/** A program's recorded hook input, cut to the fields that matter, each with the state that must follow it. */
export function recording(kind: string): [state: string, payload: Record<string, unknown>][] {
  const text = Deno.readTextFileSync(new URL(`../fixtures/hooks/${kind}.jsonl`, import.meta.url));
  return text.trim().split("\n").map((line) => JSON.parse(line));
}

/** The hook of an agent named `ada`, run in this process. */
export function inProcess(store: Store, world: World, kind = "claude") {
  const env = { ...world.env, MUXBUS_ID: "ada" };
  const [harness, policy] = [findHarness(kind)!, readPolicy(env)];
  const caller = { env, cwd: Deno.cwd(), pid: undefined, processes: () => [], signal: new AbortController().signal };
  const feed = async (payload: Record<string, unknown>) => {
    const event = harness.parse(payload);
    if (!event) return undefined;
    const { reported } = await reportEvent(store, {
      caller,
      policy,
      event,
      id: undefined,
      harness,
      kind,
      ticket: NO_TICKET,
      loadShellReader,
    });
    return reported?.news;
  };
  return {
    env,
    feed,
    fire: (name: string, fields = {}) => feed({ hook_event_name: name, session_id: "one", ...fields }),
    record: async () => (await store.read((reader) => findAgent(reader, "ada", policy)))!,
  };
}
