// A stand-in for a coding agent's process. Like the real ones, it runs its hooks and commands through a shell.
// It takes its orders on a socket, and ends when that is removed. Start it through program_driver.ts.

/** A shell line to run, or text to draw. */
export interface Order {
  line?: string;
  stdin?: string;
  /** Do not wait for the line's end. */
  background?: boolean;
  draw?: string;
}

async function obey({ line, stdin = "", background, draw }: Order): Promise<unknown> {
  if (draw) await Deno.stdout.write(new TextEncoder().encode(draw));
  if (!line) return { pid: Deno.pid };
  // The `exit` keeps the shell between this process and the command.
  const child = new Deno.Command("sh", {
    args: ["-c", `${line}\nexit $?`],
    stdin: "piped",
    stdout: background ? "null" : "piped",
    stderr: background ? "null" : "piped",
  }).spawn();
  await new Response(stdin).body!.pipeTo(child.stdin).catch(() => {});
  if (background) return {};
  const { code, stdout, stderr } = await child.output();
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

if (import.meta.main) {
  const path = Deno.args[0]!;
  Deno.serve({ path, onListen() {} }, async (request) => Response.json(await obey(await request.json())));
  setInterval(() => Deno.stat(path).catch(() => Deno.exit(0)), 200);
}
