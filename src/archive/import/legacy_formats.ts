import { findNodeAtLocation, type ParseError, parseTree } from "jsonc-parser";
import * as v from "valibot";
import { MAX_BODY, MAX_NAME } from "../../platform/limits.ts";
import { KINDS } from "../../threads/message.ts";
import { byPosition } from "../../threads/messages.ts";
import { ImportError, parseOrThrow, type Path } from "../errors.ts";
import { type Item, limitedText, SEQ, THREAD_ID, TIME } from "../format.ts";

const YEAR_9999 = 253_402_300_799;

/** A record with the means to find its line. */
export interface LocatedItem {
  item: Item;
  line: () => number;
}

/** Reads the output of `bermuda thread log --json` or herdlet's state file, as the records that an export would have. */
export function readLegacy(text: string): { source: "bermuda" | "herdlet"; records: LocatedItem[] } {
  const document = parseDocument(text);
  const lineOf = (path: Path): number => lineOfPath(text, path);
  if (document === null || Array.isArray(document)) {
    return { source: "bermuda", records: readBermuda(document ?? [], lineOf) };
  }
  if (typeof document === "object" && "agents" in document) {
    return { source: "herdlet", records: readHerdlet(document.agents, lineOf) };
  }
  throw new ImportError(lineOf([]), "it is not a muxbus export, a herdlet state file or a bermuda log");
}

function readBermuda(document: unknown, lineOf: (path: Path) => number): LocatedItem[] {
  const name = limitedText(MAX_NAME);
  const schema = v.array(v.object({
    Seq: SEQ,
    Thread: THREAD_ID,
    Kind: v.picklist(KINDS),
    By: v.object({ Name: name, JobID: v.optional(name, ""), RunID: v.optional(name, ""), PID: v.optional(name, "") }),
    Resource: v.optional(name, ""),
    Body: limitedText(MAX_BODY),
    ExpiresAt: v.nullish(TIME),
    CreatedAt: TIME,
  }));
  const messages = parseOrThrow(schema, document, lineOf).map((entry, index) => ({
    line: (): number => lineOf([index]),
    item: {
      type: "message" as const,
      seq: entry.Seq,
      bermudaSeq: entry.Seq,
      thread: entry.Thread,
      at: entry.CreatedAt,
      kind: entry.Kind,
      by: { name: entry.By.Name, job: entry.By.JobID, run: entry.By.RunID, pid: entry.By.PID },
      body: entry.Body,
      resource: entry.Resource || undefined,
      expiresAt: entry.ExpiresAt ?? undefined,
    },
  })).sort((a, b) => byPosition(a.item, b.item));
  return [...Map.groupBy(messages, ({ item }) => item.thread)].flatMap(([id, group]): LocatedItem[] => {
    const { item, line } = group[0]!;
    return [{ item: { type: "thread", id, about: "", createdAt: item.at }, line }, ...group];
  });
}

function readHerdlet(agents: unknown, lineOf: (path: Path) => number): LocatedItem[] {
  if (typeof agents !== "object" || agents === null || Array.isArray(agents)) {
    throw new ImportError(lineOf(["agents"]), "agents must be an object");
  }
  const name = v.pipe(limitedText(MAX_NAME), v.nonEmpty("is empty"));
  const field = v.nullish(limitedText(MAX_BODY), null);
  const schema = v.object({
    id: name,
    state: v.nullish(name, "unknown"),
    message: field,
    agent: field,
    pane: field,
    cwd: field,
    session: field,
    updated: v.pipe(v.number(), v.minValue(0), v.maxValue(YEAR_9999), v.transform((at) => Math.round(at * 1000))),
  });
  // Not `v.record`, which drops an agent called "constructor".
  return Object.entries(agents).map(([id, record]) => ({
    item: { ...parseOrThrow(schema, { ...record, id }, (path) => lineOf(["agents", id, ...path])), type: "agent" },
    line: () => lineOf(["agents", id]),
  }));
}

function parseDocument(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const errors: ParseError[] = [];
    unlessTooDeep(() => parseTree(text, errors, { disallowComments: true }));
    const offset = Math.min(errors[0]?.offset ?? 0, text.trimEnd().length);
    throw new ImportError(lineAt(text, offset), "it is not valid JSON");
  }
}

/** The line of a value, or of the nearest one around it if it is missing. */
function lineOfPath(text: string, path: Path): number {
  const tree = unlessTooDeep(() => parseTree(text));
  for (let length = path.length; tree && length >= 0; length--) {
    const node = findNodeAtLocation(tree, path.slice(0, length));
    if (node) return lineAt(text, node.offset);
  }
  return 1;
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

function unlessTooDeep<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
