import type { Env } from "./env.ts";

/** Whether a path starts with a `~` that a shell would have expanded. Quoted or set by cron, it reaches us as it is. */
export function startsAtHome(path: string): boolean {
  return path === "~" || path.startsWith("~/");
}

/** `path` with its leading `~` expanded, or as it is if HOME is not set. */
export function expandHome(path: string, { HOME }: Env): string {
  return HOME && startsAtHome(path) ? HOME + path.slice(1) : path;
}
