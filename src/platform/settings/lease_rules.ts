// A mistake in a rule turns off as little as it can.
//
// | What is wrong                        | What applies                               |
// | ------------------------------------ | ------------------------------------------ |
// | `ttl` or `slots`                     | the rule, with the default                 |
// | one tool or command, an unknown key  | the rest of the rule                       |
// | the syntax of a line                 | the rule as it reads without that line     |
// | no resource, or nothing to match     | the other rules                            |
import { DAY, MINUTE, parseDuration, SECOND } from "../duration.ts";
import { byteLength, MAX_NAME } from "../limits.ts";
import { nearest } from "../nearest.ts";
import { quotedName } from "../quoting.ts";
import { firstChars } from "../text.ts";
import { type Complain, complainOfSyntax, describeValue, indexOfKey, isTable, parseToml } from "./toml.ts";

/** A `[[lease]]` rule: the calls before which the hook takes a resource. */
export interface LeaseRule {
  resource: string;
  /** Patterns for the names of tools. */
  tools: string[];
  /** For each command, patterns for its first words. */
  commands: string[][];
  /** How long the lease lasts after a tool's last use, or after a command has gone to the background. */
  ttl: number;
  slots: number;
}

/** The lines of one rule, from its header on. */
interface Section {
  /** The number of its first line in the file. */
  first: number;
  lines: string[];
}

const KEYS = ["resource", "tools", "commands", "ttl", "slots"];
const DEFAULT_TTL = 5 * MINUTE;
const MAX_RULES = 100;
const MAX_SLOTS = 1000;
const MAX_PATTERN = 200;
const MAX_BAD_LINES = 5;

const HEADER = /^\s*\[+\s*["']?[a-z]/i;
const RULE_HEADER = /^\s*\[+\s*["']?lease\b/i;

/** The rules in the value of `lease`, in a file of these `lines`. */
export function readLeaseRules(value: unknown, lines: string[], complain: Complain): LeaseRule[] {
  const sections = sectionsOf(lines);
  if (!Array.isArray(value)) complain(`lease is ${describeValue(value)}`, "start each rule with [[lease]]");
  const tables: unknown[] = Array.isArray(value) ? value : isTable(value) ? [value] : [];
  if (tables.length > MAX_RULES) {
    complain(`there are more than ${MAX_RULES} rules`, "remove some; only the first apply", sections[MAX_RULES]?.first);
  }
  return tables.slice(0, MAX_RULES).flatMap((table, index) => readRule(table, sections[index], complain) ?? []);
}

/** The rules that can still be read in a file with a syntax error. Each is parsed by itself. */
export function salvageLeaseRules(lines: string[], complain: Complain): LeaseRule[] {
  return sectionsOf(lines).slice(0, MAX_RULES).flatMap((section) => {
    const body = section.lines.with(0, "");
    for (let bad = 0; bad <= MAX_BAD_LINES; bad++) {
      const parsed = parseToml(body.join("\n"));
      // What a rule lacks after lines were left out is no mistake of its own.
      if (typeof parsed === "object") return readRule(parsed, section, bad > 0 ? () => undefined : complain) ?? [];
      if (bad === 0) complainOfSyntax(complain, lines, section.first + parsed - 1);
      body[parsed - 1] = "";
    }
    return [];
  });
}

function sectionsOf(lines: string[]): Section[] {
  const starts = lines.flatMap((line, index) => HEADER.test(line) ? [index] : []);
  return starts.flatMap((start, index) =>
    RULE_HEADER.test(lines[start]!) ? [{ first: start + 1, lines: lines.slice(start, starts[index + 1]) }] : []
  );
}

function readRule(table: unknown, section: Section | undefined, complain: Complain): LeaseRule | undefined {
  if (!isTable(table)) return complain(`a rule is ${describeValue(table)}`, "start each rule with [[lease]]");
  const written = (key: string): string => Object.keys(table).find((each) => each.toLowerCase() === key) ?? key;
  const about = (key: string): Complain => (message, hint) =>
    complain(message, hint, section && section.first + Math.max(indexOfKey(section.lines, key), 0));
  const read = <T>(key: string, reader: (value: unknown, complain: Complain) => T): T =>
    reader(table[written(key)], about(written(key)));
  for (const key of Object.keys(table)) checkKey(key, about(key));
  const resource = read("resource", readResource);
  const tools = read("tools", (value, complain) => readList("tools", value, complain, readTool));
  const commands = read("commands", (value, complain) => readList("commands", value, complain, readCommand));
  const terms = { ttl: read("ttl", readTtl) ?? DEFAULT_TTL, slots: read("slots", readSlots) ?? 1 };
  if (tools.length + commands.length > 0) return resource ? { resource, tools, commands, ...terms } : undefined;
  const isEmpty = (key: string): boolean => [table[written(key)] ?? []].flat().length === 0;
  if (!isEmpty("tools") || !isEmpty("commands")) return undefined;
  return complain("this rule matches nothing", "give it tools or commands", section?.first);
}

function checkKey(key: string, complain: Complain): void {
  if (KEYS.includes(key.toLowerCase())) return;
  const shown = firstChars(key, 40);
  const meant = nearest(shown, KEYS);
  const hint = key.toLowerCase() === "collisions"
    ? "move it above the first [[lease]]"
    : meant
    ? `did you mean ${meant}?`
    : `a rule has: ${KEYS.join(", ")}`;
  complain(`a rule has no setting ${quotedName(shown)}`, hint);
}

function readResource(value: unknown, complain: Complain): string | undefined {
  const name = typeof value === "string" ? value.trim() : "";
  const hint = 'name one, as in resource = "browser"';
  if (value === undefined) return complain("this rule has no resource", hint);
  if (!name) return complain(`resource is ${describeValue(value)}`, hint);
  if (/^path\s*:/i.test(name)) return complain("a rule cannot take files", hint);
  return byteLength(name) > MAX_NAME ? complain(`resource is over ${MAX_NAME} bytes`, "shorten it") : name;
}

/** A single text counts as a list of one. */
function readList<T>(
  key: string,
  value: unknown,
  complain: Complain,
  readItem: (text: string, complain: Complain) => T | undefined,
): T[] {
  return [value ?? []].flat().flatMap((item) => {
    const text = typeof item === "string" ? item.trim() : "";
    const read = !text
      ? complain(`${key} has ${describeValue(item)}`, "list names in quotes")
      : text.length > MAX_PATTERN
      ? complain(`${key} has a text of over ${MAX_PATTERN} characters`, "shorten it")
      : readItem(text, complain);
    return read === undefined ? [] : [read];
  });
}

function readTool(text: string, complain: Complain): string | undefined {
  if (!/[\s()[\]|^$\\,]|\.\*/.test(text)) return text;
  return complain(`${describeValue(text)} is no tool's name`, 'write one like "mcp__playwright__*"');
}

function readCommand(text: string, complain: Complain): string[] | undefined {
  if (!/[&|;<>()`$"'\\\n]|^\w+=/.test(text)) return text.split(/\s+/);
  return complain(`${describeValue(text)} has shell syntax`, 'give the first words of one command, like "npm test"');
}

function readTtl(value: unknown, complain: Complain): number | undefined {
  if (value === undefined) return undefined;
  try {
    const ms = parseDuration(String(value));
    if (ms >= SECOND && ms <= DAY) return ms;
  } catch {
    // It is reported below.
  }
  return complain(`ttl is ${describeValue(value)}`, 'give a time from "1s" to "24h"');
}

function readSlots(value: unknown, complain: Complain): number | undefined {
  const isGood = typeof value === "number" && Number.isInteger(value) && value >= 1 && value <= MAX_SLOTS;
  if (isGood || value === undefined) return value as number | undefined;
  return complain(`slots is ${describeValue(value)}`, `give a whole number from 1 to ${MAX_SLOTS}, with no quotes`);
}
