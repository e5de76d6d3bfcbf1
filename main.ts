import { readEnvironment } from "./src/platform/env.ts";

if (import.meta.main) {
  const { main } = await import("./src/cli/main.ts");
  Deno.exit(await main(Deno.args, readEnvironment()));
}
