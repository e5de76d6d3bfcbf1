const NAMES = ["agent", "event", "id", "socket", "ticket"] as const;

/** The flags of `hook`, `--socket` included. */
export type HookFlags = Partial<Record<(typeof NAMES)[number], string>>;

/** The hook's flags if a command line calls it, else undefined. Mistakes are passed over: exit 2 would block the agent. */
export function hookFlags(args: string[]): HookFlags | undefined {
  const flags: HookFlags = {};
  const words: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const [, typed, inline] = /^--?([a-z]+)(?:=(.*))?$/s.exec(args[index]!) ?? [];
    if (typed === "h" || typed === "help") return undefined;
    const name = typed && NAMES.find((known) => known.startsWith(typed));
    if (name) flags[name] = inline ?? args[++index];
    else words.push(args[index]!);
  }
  return words[0] === "hook" ? flags : undefined;
}
