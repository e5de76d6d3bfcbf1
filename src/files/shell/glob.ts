import { type CharSet, parseSegment, type Sequence, unescapedChars, unescapeName } from "../../leases/paths/glob.ts";
import { pathOf, type Shell } from "./shell.ts";

const MOST_MATCHES = 500;
const LONGEST_PATTERN = 1024;

/** `text` as a pattern that matches only itself. */
export function quote(text: string): string {
  return text.replace(/[\\*?[\]{},~]/g, "\\$&");
}

/** Whether a pattern has a wildcard. */
export function isGlob(pattern: string): boolean {
  const bare = unescapedChars(pattern);
  return /[*?]/.test(bare) || (bare.includes("[") && bare.lastIndexOf("]") > bare.indexOf("["));
}

/** A test of whole texts against a pattern, in which a slash is an ordinary character. */
export function matcher(pattern: string): (text: string) => boolean {
  if (pattern.length > LONGEST_PATTERN) throw new RangeError("the pattern is too long");
  // The usual patterns need no more than a look at both ends.
  const [, head, star, tail] = /^([^\\*?[]*)(?:(\*)([^\\*?[]*))?$/.exec(pattern) ?? [];
  if (head !== undefined && !star) return (text) => text === head;
  if (head !== undefined) return (text) => text.startsWith(head) && text.slice(head.length).endsWith(tail!);
  const segment = parseSegment(pattern);
  return (text) => segment === "*" || fits(segment[0]!, text);
}

/** Only the last star is ever tried again, so no pattern takes long. */
function fits(tokens: Sequence<CharSet>, text: string): boolean {
  const codes = Array.from(text, (char) => char.codePointAt(0)!);
  let next = 0;
  let retry: { next: number; at: number } | undefined;
  for (let at = 0; at < codes.length;) {
    const token = tokens[next++];
    if (token === "*") retry = { next, at };
    else if (token?.some(([low, high]) => low <= codes[at]! && codes[at]! <= high)) at++;
    else if (retry) [next, at] = [retry.next, ++retry.at];
    else return false;
  }
  return tokens.slice(next).every((token) => token === "*");
}

/** The words that a pattern expands to, or undefined if they are too many or the disk does not tell. */
export function expandGlob(pattern: string, shell: Shell): string[] | undefined {
  const { disk, options } = shell;
  if (!isGlob(pattern) || options.includes("noglob")) return [unescapeName(pattern)];
  if (pattern.length > LONGEST_PATTERN || pattern.includes("[:") || options.includes("nocaseglob")) return undefined;
  if (pattern.includes("**") && options.includes("globstar")) return undefined;
  if (shell.cwd === undefined && !pattern.startsWith("/")) return undefined;
  const parts = pattern.split("/");
  let found = [""];
  for (const [index, part] of parts.entries()) {
    const slash = index < parts.length - 1 ? "/" : "";
    const matches = matcher(part);
    const hidden = part.startsWith(".") || options.includes("dotglob");
    const next: string[] = [];
    for (const start of found) {
      const names = isGlob(part)
        ? disk.list(pathOf(shell, start || ".") ?? "")?.filter((name) => (hidden || name[0] !== ".") && matches(name))
        : [unescapeName(part)];
      if (!names || next.length + names.length > MOST_MATCHES) return undefined;
      next.push(...names.map((name) => start + name + slash));
    }
    found = next;
  }
  if (!isGlob(parts.at(-1)!)) {
    found = found.filter((word) => {
      const kind = disk.kind(pathOf(shell, word) ?? "");
      return kind === "directory" || (kind === "file" && !word.endsWith("/"));
    });
  }
  if (found.length > 0) return found;
  return disk.stirred ? undefined : options.includes("nullglob") ? [] : [unescapeName(pattern)];
}
