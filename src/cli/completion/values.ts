import { FAILED, STATES } from "../../agents/registry/states.ts";
import { listNames } from "../../ops/completion.ts";
import { KINDS } from "../../threads/message.ts";
import type { Cli } from "../cli.ts";
import type { Completion } from "../definition.ts";
import type { Candidate } from "./shell.ts";

/** What a value can be drawn from. */
export type Source = Completion | "closed thread";

/** The values of a source as they are now. It only reads. */
export async function valuesOf(cli: Cli, source: Source): Promise<Candidate[]> {
  const plain = (values: readonly string[]): Candidate[] => values.map((value) => ({ value }));
  switch (source) {
    case "kind":
      return plain(KINDS);
    case "state":
      return plain([...STATES, FAILED]);
    case "path":
      return [];
    case "thread":
    case "closed thread":
    case "agent":
    case "resource":
    case "ask":
    case "fact":
      return await listNames(cli.context, { of: source });
    default:
      return plain(source);
  }
}
