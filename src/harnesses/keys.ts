import { BusError } from "../platform/errors.ts";

/** The keys that a harness may ask for by name. The compiler makes every multiplexer cover them all. */
export const NAMED_KEYS = ["enter", "escape", "up", "down", "left", "right", "shift+left", "ctrl+o", "ctrl+]"] as const;

/** One of `NAMED_KEYS`. */
export type NamedKey = (typeof NAMED_KEYS)[number];

/** A key that every multiplexer can press: a named one, or a letter or digit that `parseKey` has checked. */
export type Key = NamedKey | (string & { readonly isCharacter: true });

/** Whether `text` is the name of a key. */
export function isNamedKey(text: string): text is NamedKey {
  return NAMED_KEYS.some((name) => name === text);
}

/** The key that `text` names. Throws `usage` if there is none. */
export function parseKey(text: string): Key {
  if (isNamedKey(text) || /^[a-z0-9]$/i.test(text)) return text as Key;
  throw new BusError("usage", `"${text}" is not a key`, { hint: "name one letter or digit" });
}
