import type { Payload } from "./harness.ts";

/** The value at a path of fields, or undefined if any of them is missing. */
export function valueAt(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, name) => (inner as Payload | null | undefined)?.[name], value);
}

/** The text at a path of fields, or undefined if there is none or it is empty. */
export function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = valueAt(value, ...path);
  return typeof found === "string" && found !== "" ? found : undefined;
}
