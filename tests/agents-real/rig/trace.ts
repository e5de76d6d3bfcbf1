import { join } from "node:path";
import { quote, type Sandbox } from "../../support/e2e.ts";

/** Appends the input and output of each of the sandbox's hook calls to `file`. */
export async function traceHooks(bus: Sandbox, file: string): Promise<void> {
  const [link, real] = [join(bus.bin, "muxbus"), join(bus.root, "muxbus")];
  await Deno.rename(link, real);
  // The daemon leaves such calls to `muxbus hook`.
  bus.env.MUXBUS_DEBUG = "1";
  const script = `#!/bin/sh
[ "$1" = hook ] || exec ${quote(real)} "$@"
input=$(cat)
output=$(printf %s "$input" | ${quote(real)} "$@")
printf '%s %s %s => %s\\n' "$(date +%T.%3N)" "$TMUX_PANE" "$input" "$output" >>${quote(file)}
printf %s "$output"
`;
  await Deno.writeTextFile(link, script, { mode: 0o755 });
}
