import { dirname, join } from "node:path";
import { ROOT } from "../../scripts/lib/project.ts";
import { tryProcessInfo } from "../../src/platform/process/processes.ts";
import { type Result, type Sandbox, type Tmux, until } from "../support/e2e.ts";

const fixture = (name: string) => Deno.readTextFileSync(join(ROOT, "tests/fixtures/upgrade", name));

/** The panes that the old store speaks of: a shell in %0, and in %1 and %2 a program named `claude`. */
export class OldBus {
  #lines = 0;

  private constructor(readonly bus: Sandbox, readonly tmux: Tmux) {}

  /** Starts the panes, and writes the old store with their facts in place of its placeholders. */
  static async restore(bus: Sandbox): Promise<OldBus> {
    await Deno.symlink("/bin/bash", join(bus.bin, "claude"));
    await bus.sh("git init -q");
    const tmux = await bus.tmux();
    const facts: Record<string, string | number> = {
      server: await tmux.run("display-message", "-p", "#{pid}"),
      space: oldPidSpace(),
    };
    for (const pane of ["%1", "%2"]) {
      await tmux.waitFor(await tmux.newPane("exec env PS1='$ ' HISTFILE= claude --noprofile --norc"), "$");
      const pid = Number(await tmux.run("display-message", "-p", "-t", pane, "#{pane_pid}"));
      Object.assign(facts, { [`pid ${pane}`]: pid, [`started ${pane}`]: tryProcessInfo(pid)!.started });
    }
    const now = Date.now();
    const rows = fixture("store.jsonl").replaceAll("<root>", bus.root).replaceAll("<host>", Deno.hostname())
      .replace(/"<time (.*?)>"/g, (_, offset) => String(now + Number(offset)))
      .replace(/"<((?:server|space|pid|started).*?)>"/g, (_, name) => JSON.stringify(facts[name]));
    await Deno.mkdir(bus.state, { mode: 0o700 });
    using kv = await Deno.openKv(join(bus.state, "store.db"));
    const writes = kv.atomic();
    for (const [key, value] of rows.trim().split("\n").map((row) => JSON.parse(row))) {
      writes.set(key, new TextEncoder().encode(JSON.stringify(value)));
    }
    await writes.commit();
    return new OldBus(bus, tmux);
  }

  /** Runs a shell line as a child of a pane's program. */
  async inPane(pane: string, line: string): Promise<Result> {
    const file = join(this.bus.root, `line${++this.#lines}`);
    const read = (suffix: string) => Deno.readTextFileSync(`${file}.${suffix}`);
    Deno.writeTextFileSync(file, line);
    Deno.writeTextFileSync(`${file}.code`, "");
    await this.tmux.type(pane, `. ${file} >${file}.out 2>${file}.err; echo $? >${file}.code`);
    const code = Number(await until(() => read("code"), `the end of: ${line}`));
    return { code, stdout: read("out"), stderr: read("err") };
  }
}

// Spelled out, because what this build would write in its place proves nothing.
function oldPidSpace(): string {
  if (Deno.build.os !== "linux") return `${Deno.hostname()} ${Deno.build.os}`;
  const boot = Deno.readTextFileSync("/proc/sys/kernel/random/boot_id").trim();
  return `${Deno.hostname()} ${boot} ${Deno.readLinkSync("/proc/self/ns/pid")}`;
}

/** The old home's files, by their path from the sandbox's root: as their user wrote them, or as setup left them. */
export function oldFiles(bus: Sandbox, stage: "original" | "wired"): Record<string, { mode: string; text: string }> {
  return JSON.parse(fixture("home.json").replaceAll("<root>", bus.root))[stage];
}

/** Writes those files, over any that are there. */
export function restoreHome(bus: Sandbox, stage: "original" | "wired"): void {
  for (const [name, { mode, text }] of Object.entries(oldFiles(bus, stage))) {
    const path = join(bus.root, name);
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(path, text, { mode: parseInt(mode, 8) });
  }
}
