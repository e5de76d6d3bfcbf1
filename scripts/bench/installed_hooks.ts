/** The part of Claude Code's settings.json that decides how hooks run. */
export interface ClaudeSettings {
  env?: Record<string, string>;
  hooks?: Record<string, { matcher?: string; hooks: { command: string; args?: string[] }[] }[]>;
}

/** The programs and arguments that Claude Code runs for an event. Only a hook with no `args` goes through a shell. */
export function commandsFor(settings: ClaudeSettings, event: string, tool?: string): string[][] {
  return (settings.hooks?.[event] ?? [])
    .filter(({ matcher }) => !tool || !matcher || matcher === "*" || new RegExp(`^(${matcher})$`).test(tool))
    .flatMap(({ hooks }) => hooks.map(({ command, args }) => args ? [command, ...args] : ["/bin/sh", "-c", command]));
}
