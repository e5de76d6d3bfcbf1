import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { BusError } from "../platform/errors.ts";
import { firstChars } from "../platform/text.ts";
import type { ToolListing } from "./sdk.ts";
import type { Member } from "./session.ts";

const MAX_QUOTED = 200;

/** What a tool is made from. */
export interface ToolDefinition<Entries extends v.ObjectEntries> {
  description: string;
  args: Entries;
  /** It changes nothing that another agent can see. */
  readOnly?: boolean;
  /** Its lines are the news, so no more is added to them. */
  takesNews?: boolean;
  /** Returns the lines of its result, in which others' words are quoted. */
  run(member: Member, args: v.InferOutput<v.ObjectSchema<Entries, undefined>>): Promise<string[]>;
}

/** A tool of `muxbus mcp`. */
export interface Tool extends Omit<ToolDefinition<v.ObjectEntries>, "run"> {
  /** Checks the arguments, and runs it. */
  call(member: Member, args: Record<string, unknown>): Promise<string[]>;
}

/** Checks a tool's `run` against its arguments. */
export function defineTool<Entries extends v.ObjectEntries>({ run, ...tool }: ToolDefinition<Entries>): Tool {
  return { ...tool, call: (member, args) => run(member, parseArguments(tool.args, args)) };
}

/** A tool as `tools/list` shows it. */
export function listingOf(name: string, { description, args, readOnly = false }: Tool): ToolListing {
  const { properties, required } = toJsonSchema(v.object(args), { typeMode: "input", errorMode: "ignore" });
  return {
    name,
    description,
    inputSchema: { type: "object", properties, ...required?.length && { required } } as ToolListing["inputSchema"],
    annotations: readOnly ? { readOnlyHint: true } : { destructiveHint: false },
  };
}

/** A null counts as absent. An unknown name is refused, or a mistyped `ttl` would pass. */
function parseArguments<Entries extends v.ObjectEntries>(
  entries: Entries,
  args: Record<string, unknown>,
): v.InferOutput<v.ObjectSchema<Entries, undefined>> {
  const refusal = (cause: string): BusError =>
    new BusError("invalid_params", firstChars(cause, MAX_QUOTED), {
      hint: `this tool takes ${Object.keys(entries).join(", ") || "no argument"}`,
    });
  const given = Object.entries(args).filter(([, value]) => value !== null);
  const [unknown] = given.find(([name]) => !Object.hasOwn(entries, name)) ?? [];
  if (unknown !== undefined) throw refusal(`there is no argument ${unknown}`);
  const result = v.safeParse(v.object(entries, "is missing"), Object.fromEntries(given), { abortEarly: true });
  if (result.success) return result.output;
  throw refusal(`${v.getDotPath(result.issues[0])} ${result.issues[0].message}`);
}
