import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type { FileEdit, JsonDocument, JsonEdits, JsonPath } from "../harnesses/setup.ts";
import { BusError } from "../platform/errors.ts";

interface Token {
  start: number;
  end: number;
  text: string;
}

/**
 * JSON with comments, edited as text. The library's own `modify` formats the lines around an edit anew, so that taking
 * the edit back does not give the same bytes. Here `remove` undoes `insert`.
 */
class JsonText implements JsonDocument {
  readonly text: string;
  readonly #root: Node | undefined;

  /** Throws `bad_settings` unless `text` is one JSON value, or holds none at all. */
  constructor(text: string) {
    const errors: ParseError[] = [];
    this.text = text;
    this.#root = parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (!errors[0]) return;
    const line = text.slice(0, errors[0].offset).split(/\r\n?|\n/).length;
    const fault = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&").toLowerCase();
    throw new BusError("bad_settings", `line ${line} is not valid JSON (${fault})`);
  }

  get(path: JsonPath): unknown {
    const node = this.#find(path);
    return node && getNodeValue(node);
  }

  source(path: JsonPath): string | undefined {
    const node = this.#find(path);
    return node && this.text.slice(node.offset, node.offset + node.length);
  }

  list(path: JsonPath): unknown[] {
    const value = this.get(path);
    return Array.isArray(value) ? value : [];
  }

  keys(path: JsonPath): string[] {
    const node = this.#find(path);
    return node?.type === "object" ? (node.children ?? []).map(keyOf) : [];
  }

  replace(path: JsonPath, source: string): JsonText {
    const node = this.#find(path);
    return node ? new JsonText(splice(this.text, node.offset, node.offset + node.length, source)) : this;
  }

  append(path: JsonPath, item: unknown): JsonText {
    return this.insert([...path, 0], item);
  }

  insert(path: JsonPath, value: unknown, position: number = Infinity): JsonText {
    const eol = /\r\n?|\n/.exec(this.text)?.[0] ?? "\n";
    if (!this.#root) {
      return new JsonText(`${this.text}${/[^\r\n\uFEFF]$/.test(this.text) ? eol : ""}{}${eol}`).insert(path, value);
    }
    const key = path.at(-1) ?? "";
    const above = path.slice(0, -1);
    const parent = this.#find(above);
    if (!parent) return this.insert(above, typeof key === "number" ? [value] : { [key]: value });
    if (parent.type !== (typeof key === "number" ? "array" : "object")) {
      const name = above.length > 0 ? `"${above.join(".")}"` : "its content";
      throw new BusError("bad_settings", `${name} is not ${typeof key === "number" ? "a list" : "an object"}`);
    }

    const siblings = parent.children ?? [];
    const previous = siblings.slice(0, position).at(-1);
    const limit = siblings[position]?.offset ?? parent.offset + parent.length - 1;
    const from = previous ? previous.offset + previous.length : parent.offset + 1;
    const between = this.#tokens(from, limit);
    const at = between.at(-1)?.end ?? from;

    const frame = siblings.length > 0 ? parent : this.#root;
    const inline = Boolean(frame.children?.length) &&
      !/[\r\n]/.test(this.text.slice(frame.offset, frame.offset + frame.length));
    const unit = this.#indentAt(this.#root.children?.[0]?.offset ?? 0) || "  ";
    const outer = this.#indentAt(parent.offset);
    const lead = inline ? (previous ? " " : "") : eol + (previous ? this.#indentAt(previous.offset) : outer + unit);
    const item = (typeof key === "number" ? "" : `${JSON.stringify(key)}: `) +
      JSON.stringify(value, null, inline ? "" : unit).replaceAll("\n", lead);
    const hasComma = between.some(({ text }) => text === ",");
    const close = !previous && !inline && !/[\r\n]/.test(this.text.slice(at, limit)) ? eol + outer : "";
    const text = splice(this.text, at, at, lead + item + (hasComma || siblings[position] ? "," : close));
    return new JsonText(previous && !hasComma ? splice(text, from, from, ",") : text);
  }

  remove(path: JsonPath): JsonText {
    const value = this.#find(path);
    const node = value?.parent?.type === "property" ? value.parent : value;
    const parent = node?.parent;
    if (!node || !parent) return this;
    const siblings = parent.children ?? [];
    const [previous, next] = [-1, 1].map((step) => siblings[siblings.indexOf(node) + step]);
    const from = previous ? previous.offset + previous.length : parent.offset + 1;
    const end = node.offset + node.length;
    const before = this.#tokens(from, node.offset);
    const after = this.#tokens(end, next?.offset ?? parent.offset + parent.length - 1);
    const comma = [...after, ...before].find(({ text }) => text === ",");
    // What follows on the item's line must not end up inside a line comment.
    const keepBreak = before.at(-1)?.text.startsWith("//") && !/^[ \t,]*[\r\n]/.test(this.text.slice(end));
    const cuts = [{ start: keepBreak ? node.offset : before.at(-1)?.end ?? from, end }, ...(comma ? [comma] : [])];
    cuts.sort((a, b) => b.start - a.start);
    return new JsonText(cuts.reduce((text, cut) => splice(text, cut.start, cut.end, ""), this.text));
  }

  takeOut(path: JsonPath, original: JsonDocument): JsonText {
    const rest = this.remove(path);
    const above = path.slice(0, -1);
    const [now, then] = [withoutSpace(rest.source(above) ?? ""), original.source(above)];
    if (then !== undefined) {
      const wasEmpty = original.keys(above).length + original.list(above).length === 0;
      return wasEmpty && now === withoutSpace(then) ? rest.replace(above, then) : rest;
    }
    return above.length > 0 && (now === "{}" || now === "[]") ? rest.takeOut(above, original) : rest;
  }

  // Of two equal keys the last counts, as it does for the agents.
  #find(path: JsonPath): Node | undefined {
    return path.reduce<Node | undefined>((node, key) => {
      if (node?.type === "array") return typeof key === "number" ? node.children?.[key] : undefined;
      if (node?.type === "object") return node.children?.findLast((child) => keyOf(child) === key)?.children?.[1];
    }, this.#root);
  }

  // The commas and comments between two values.
  #tokens(from: number, to: number): Token[] {
    const scanner = createScanner(this.text.slice(from, to));
    const tokens: Token[] = [];
    while (scanner.getPosition() < to - from) {
      scanner.scan();
      const [start, end] = [from + scanner.getTokenOffset(), from + scanner.getPosition()];
      if (this.text.slice(start, end).trim()) tokens.push({ start, end, text: this.text.slice(start, end) });
    }
    return tokens;
  }

  #indentAt(offset: number): string {
    const start = Math.max(this.text.lastIndexOf("\n", offset), this.text.lastIndexOf("\r", offset)) + 1;
    return /^[ \t]*/.exec(this.text.slice(start, offset))?.[0] ?? "";
  }
}

/** Throws `bad_settings` unless `text` is one JSON value, or holds none at all. */
export function parseJson(text: string): JsonDocument {
  return new JsonText(text);
}

/** Makes a {@link FileEdit} of one of the user's JSON files, which may be absent or hold no value yet. */
export function jsonFile(name: string, file: string, edits: JsonEdits): FileEdit {
  return {
    name,
    file,
    blank: "{}\n",
    add: (text) => edits.add(new JsonText(text ?? "")).text || text,
    retire: (text, original) => edits.retire?.(new JsonText(text), new JsonText(original ?? "")).text ?? text,
    remove(text, original): string | undefined {
      const before = new JsonText(original ?? "");
      const json = new JsonText(text);
      const rest = edits.remove(edits.retire?.(json, before) ?? json, before).text;
      // The file held no value, and all that is left of setup's work is the outer braces.
      const onlyBraces = before.get([]) === undefined && withoutSpace(rest) === `${withoutSpace(before.text)}{}`;
      return rest !== text && onlyBraces ? original : rest;
    },
    advice: (text) => edits.advice?.(new JsonText(text)) ?? [],
  };
}

function withoutSpace(text: string): string {
  return text.replace(/\s/g, "");
}

function keyOf(property: Node): string {
  return property.children?.[0]?.value;
}

function splice(text: string, start: number, end: number, insertion: string): string {
  return text.slice(0, start) + insertion + text.slice(end);
}
