import {
  type ApplicationContext,
  ArgumentParseError,
  buildApplication,
  buildCommand,
  type Command as StricliCommand,
  type CommandBuilderArguments,
  run,
  text_en,
  UnsatisfiedFlagError,
} from "@stricli/core";
import { BusError, describeError } from "../platform/errors.ts";
import type { Command, Completion, Flag } from "./definition.ts";

/** Gives the values that start with `partial`. */
export type Completer = (completion: Completion, partial: string) => Promise<string[]>;

/** What stricli needs besides a command's definition. */
export interface Binding {
  /** Takes the parsed flags. */
  onParsed?: (flags: Record<string, unknown>) => void;
  completer?: Completer;
}

type Builder = CommandBuilderArguments<Record<string, unknown>, string[], ApplicationContext>;

/** A command as stricli takes it, for parsing values, help and completion. */
export function toStricli(command: Command, { onParsed, completer }: Binding = {}): StricliCommand<ApplicationContext> {
  const completing = (completion: Completion | undefined): object =>
    completion && completer ? { proposeCompletions: (partial: string) => completer(completion, partial) } : {};
  const flag = ({ brief, placeholder, parse, required, default: preset, complete }: Flag<unknown>): object => {
    if (!placeholder) return { kind: "boolean", brief, optional: true, withNegated: false };
    const presence = preset === undefined ? { optional: !required } : { default: preset };
    return { kind: "parsed", brief, placeholder, parse, ...presence, ...completing(complete) };
  };
  const { words } = command;
  const parameter = words && { placeholder: words.name, brief: words.brief, parse: String };
  return buildCommand({
    func: (flags: Record<string, unknown>) => onParsed?.(flags),
    parameters: {
      flags: Object.fromEntries(Object.entries(command.flags).map(([name, spec]) => [name, flag(spec)])),
      positional: words &&
        { kind: "array", parameter: { ...parameter, ...completing(words.complete) }, maximum: words.max },
    },
    docs: {
      brief: command.brief,
      fullDescription: [`${command.brief}.`, command.details].filter(Boolean).join("\n\n"),
      customUsage: [usage(command)],
    },
  } as unknown as Builder);
}

/** What follows a command's name on its usage line. */
export function usage({ flags, words, runsProgram }: Command): string {
  const needed = Object.entries(flags).filter(([, flag]) => flag.required);
  const word = words && `${words.name}${words.max === 1 ? "" : "..."}`;
  return [
    word && (words.min > 0 ? word : `[${word}]`),
    ...needed.map(([name, flag]) => `--${name} ${flag.placeholder}`),
    Object.keys(flags).length > needed.length && "[FLAGS]",
    runsProgram && "-- COMMAND...",
  ].filter(Boolean).join(" ");
}

/** The values of a command's flags, from their texts. Throws `usage`. */
export async function parseFlags(command: Command, texts: Map<string, string>): Promise<Record<string, unknown>> {
  let values: Record<string, unknown> = {};
  let fault: unknown;
  const text = {
    ...text_en,
    exceptionWhileParsingArguments: (error: unknown): string => {
      fault ??= error;
      return "";
    },
  };
  const target = toStricli(command, { onParsed: (flags) => values = flags });
  const silent = { write: (): void => {} };
  // stricli reads `--name=value` only if the value is one line and not empty, and a separate `-value` as a flag.
  const inputs = [...texts].flatMap(([name, value]) =>
    /^.+$/.test(value) ? [`--${name}=${value}`] : [`--${name}`, value]
  );
  await run(buildApplication(target, { name: "", localization: { text } }, {}), inputs, {
    process: { stdout: silent, stderr: silent },
  });
  if (fault) throw usageError(fault);
  for (const [name, flag] of Object.entries(command.flags)) if (!flag.placeholder) values[name] ??= false;
  return values;
}

function usageError(fault: unknown): BusError {
  if (fault instanceof UnsatisfiedFlagError) return new BusError("usage", `--${fault.externalFlagName} is required`);
  if (!(fault instanceof ArgumentParseError)) return new BusError("usage", describeError(fault));
  return new BusError("usage", `--${fault.externalFlagNameOrPlaceholder}: ${describeError(fault.exception)}`);
}
