/** What a run measures, and for how long. */
export interface Options {
  parts: string[];
  /** The samples of a quick measure. The slow ones, and the lengths of the timed loads, scale with it. */
  rounds: number;
  /** How long the memory is watched. */
  minutes: number;
  /** Also measure the bundle on the Deno that runs the benchmark. */
  bundle: boolean;
}

/** Reads the benchmark's arguments. With no part named, all of `parts` run. */
export function parseOptions(args: string[], parts: string[]): Options {
  const options: Options = { parts: [], rounds: 100, minutes: 2, bundle: false };
  for (const arg of args) {
    const [, flag, value] = /^--(rounds|minutes)=(.*)$/.exec(arg) ?? [];
    const amount = Number(value);
    if (flag === "rounds" && Number.isInteger(amount) && amount > 0) options.rounds = amount;
    else if (flag === "minutes" && Number.isFinite(amount) && amount > 0) options.minutes = amount;
    else if (arg === "--bundle") options.bundle = true;
    else if (parts.includes(arg)) options.parts.push(arg);
    else throw new Error(`cannot use "${arg}"; give [--rounds=N] [--minutes=N] [--bundle] [${parts.join("|")}]...`);
  }
  return options.parts.length > 0 ? options : { ...options, parts };
}
