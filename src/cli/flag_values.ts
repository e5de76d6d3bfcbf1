import { BusError, describeError } from "../platform/errors.ts";
import type { Command } from "./definition.ts";

/** The values of a command's flags, from their texts. Throws `usage`. */
export function parseFlags(command: Command, texts: Map<string, string>): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (const [name, flag] of Object.entries(command.flags)) {
    const text = texts.get(name) ?? (flag.placeholder ? flag.default : "false");
    if (text === undefined && flag.required) throw new BusError("usage", `--${name} is required`);
    try {
      if (text !== undefined) values[name] = flag.parse(text);
    } catch (error) {
      throw new BusError("usage", `--${name}: ${describeError(error)}`);
    }
  }
  return values;
}
