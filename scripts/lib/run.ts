/** Runs a tool and returns its stdout. A failure throws, with what the tool wrote to stderr. */
export async function run(program: string, args: string[], options: Deno.CommandOptions = {}): Promise<string> {
  const env = { NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1", ...options.env };
  const { success, stdout, stderr } = await new Deno.Command(program, { ...options, args, env }).output();
  const decoder = new TextDecoder();
  if (!success) throw new Error(`${program} ${args[0]} failed:\n${decoder.decode(stderr).trim()}`);
  return decoder.decode(stdout);
}

/** Runs a script's main function and exits with its status; a failure is a message, not a stack trace. */
export async function runScript(name: string, main: () => Promise<number>): Promise<never> {
  try {
    Deno.exit(await main());
  } catch (error) {
    console.error(`${name}: ${error instanceof Error ? error.message : error}`);
    Deno.exit(1);
  }
}
