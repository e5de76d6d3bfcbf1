import { dirname, join } from "node:path";
import { namedProgram } from "../lib/named_program.ts";
import { BINARY } from "../lib/project.ts";

const decoder = new TextDecoder();

/** A private home, state directory and tmux server, with the muxbus that MUXBUS_BIN names on PATH, else the built one. */
export class Stage {
  readonly root: string;
  readonly env: Record<string, string>;

  constructor() {
    // Short, because a socket's path is limited to about 100 bytes.
    this.root = Deno.realPathSync(Deno.makeTempDirSync({ dir: "/tmp", prefix: "muxbus-demo-" }));
    this.env = {
      PATH: `${dirname(namedProgram("MUXBUS_BIN") ?? BINARY)}:${Deno.env.get("PATH") ?? "/usr/bin:/bin"}`,
      HOME: this.root,
      MUXBUS_HOME: join(this.root, "state"),
      TMUX_TMPDIR: this.root,
      SHELL: "/bin/sh",
      LANG: "C.UTF-8",
      TERM: "xterm-256color",
      DENO_NO_UPDATE_CHECK: "1",
    };
  }

  /** Runs a program that must succeed, and returns what it printed on both streams. */
  async run(
    [program = "", ...args]: string[],
    variables: Record<string, string> = {},
    { cwd = this.root, input }: { cwd?: string; input?: string } = {},
  ): Promise<string> {
    const env = { ...this.env, ...variables };
    const stdio = { stdin: input === undefined ? "null" : "piped", stdout: "piped", stderr: "piped" } as const;
    const child = new Deno.Command(program, { args, cwd, clearEnv: true, env, ...stdio }).spawn();
    if (input !== undefined) await new Blob([input]).stream().pipeTo(child.stdin);
    const output = await child.output();
    const text = (decoder.decode(output.stdout) + decoder.decode(output.stderr)).trimEnd();
    if (!output.success) throw new Error(`${program} ${args.join(" ")} exited ${output.code}:\n${text}`);
    return text;
  }

  /** Starts the tmux server with one window. Returns the variables that a process in its pane would have. */
  async openWindow(name: string, columns: number = 160, rows: number = 48): Promise<Record<string, string>> {
    const size = ["-x", String(columns), "-y", String(rows)];
    const where = "#{socket_path},#{pid},0 #{pane_id}";
    const line = await this.run(
      ["tmux", "-u", "-f", "/dev/null", "new-session", "-d", "-s", "demo", "-n", name, ...size, "-PF", where, "sh"],
    );
    const [TMUX = "", TMUX_PANE = ""] = line.split(" ");
    return { TMUX, TMUX_PANE };
  }

  /** Ends the tmux server and the daemon, and removes every file. */
  async strike(): Promise<void> {
    await this.run(["tmux", "kill-server"]).catch(() => {});
    await this.run(["muxbus", "serve", "--stop"]).catch(() => {});
    await Deno.remove(this.root, { recursive: true });
  }
}

/** Prints a line of narration. */
export function say(text: string): void {
  console.log(`\n%c# ${text}`, "font-weight: bold");
}

/** Runs `play` on a new stage, and strikes it afterwards, also after Ctrl-C. */
export async function onStage(play: (stage: Stage) => Promise<void>): Promise<void> {
  const stage = new Stage();
  const interrupted = Promise.withResolvers<never>();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    Deno.addSignalListener(signal, () => interrupted.reject(new Error("interrupted")));
  }
  const failure = await Promise.race([play(stage), interrupted.promise]).catch((error: Error) => error);
  await stage.strike();
  if (failure) console.error(failure.message);
  Deno.exit(failure ? 1 : 0);
}
