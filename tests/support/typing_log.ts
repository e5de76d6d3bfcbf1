import { join } from "node:path";
import { quote, type Sandbox, writeExecutable } from "./e2e.ts";

/** Counts muxbus's writes to panes, each of which loads a tmux buffer of its own. Returns the counter. */
export function countWrites(bus: Sandbox): Promise<() => number> {
  return countTmuxCalls(bus, "load-buffer -b muxbus-");
}

/** Counts the calls of tmux whose arguments hold `words`. Returns the counter. */
export async function countTmuxCalls(bus: Sandbox, words: string): Promise<() => number> {
  const [link, log] = [join(bus.bin, "tmux"), join(bus.root, "tmux-calls")];
  const real = await Deno.realPath(link);
  await Deno.writeTextFile(log, "");
  await writeExecutable(
    `${link}.new`,
    `#!/bin/sh\ncase "$*" in *${quote(words)}*) echo >>${quote(log)} ;; esac\nexec ${quote(real)} "$@"\n`,
  );
  await Deno.rename(`${link}.new`, link);
  return () => Deno.statSync(log).size;
}
