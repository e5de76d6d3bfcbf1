import {
  type ApplicationContext,
  buildCommand,
  type Command as StricliCommand,
  type CommandBuilderArguments,
} from "@stricli/core";
import type { Command, Completion, Flag } from "./definition.ts";

/** Gives the values that start with `partial`. */
export type Completer = (completion: Completion, partial: string) => Promise<string[]>;

type Builder = CommandBuilderArguments<Record<string, unknown>, string[], ApplicationContext>;

/** A command as stricli takes it, for help and completion. */
export function toStricli(command: Command, completer?: Completer): StricliCommand<ApplicationContext> {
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
    func: (): void => {},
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
