import { BASH } from "./bash.ts";
import { FISH } from "./fish.ts";
import type { Shell } from "./shell.ts";
import { ZSH } from "./zsh.ts";

/** Every shell that muxbus completes in. */
export const SHELLS: readonly Shell[] = [BASH, ZSH, FISH];

/** The shell of that name. */
export function findShell(name: string): Shell | undefined {
  return SHELLS.find((shell) => shell.name === name);
}
