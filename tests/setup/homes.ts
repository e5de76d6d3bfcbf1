import { join } from "node:path";
import { findHarness } from "../../src/harnesses/harnesses.ts";
import { planInstall, planUninstall } from "../../src/setup/plan.ts";
import { withFiles } from "../support/files.ts";

/** Every file, link and folder under `dir`, with its mode and bytes. */
export function snapshot(dir: string, prefix = ""): Record<string, string> {
  const found: Record<string, string> = {};
  for (const { name, isDirectory, isSymlink } of Deno.readDirSync(dir)) {
    const path = join(dir, name);
    const content = isSymlink
      ? Deno.readLinkSync(path)
      : isDirectory
      ? ""
      : String.fromCharCode(...Deno.readFileSync(path));
    found[prefix + name] = `${Deno.lstatSync(path).mode?.toString(8)} ${content}`;
    if (isDirectory) Object.assign(found, snapshot(path, `${prefix}${name}/`));
  }
  return found;
}

/** A temporary home, and the engine aimed at it. */
export class Home {
  readonly env: Record<string, string>;
  constructor(readonly dir: string) {
    this.env = { HOME: dir, PATH: join(dir, "bin") };
  }
  get caller() {
    return { env: this.env, cwd: this.dir };
  }
  path = (name: string) => join(this.dir, name);
  read = (name: string) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(this.path(name)));
  json = (name: string) => JSON.parse(this.read(name));
  edit = (name: string, change: (text: string) => string) =>
    Deno.writeTextFileSync(this.path(name), change(this.read(name)));
  install(kind: string, tmux = false, mcp = false) {
    const plan = planInstall(findHarness(kind)!, this.caller, { tmux, mcp });
    plan.apply();
    return plan;
  }
  uninstall = (kind: string) => planUninstall(findHarness(kind)!, this.caller).apply();
}

/** Runs `body` on a home that holds `files`. */
export function withHome(files: Record<string, string>, body: (home: Home) => void): Promise<void> {
  return withFiles(files, (dir) => body(new Home(dir)));
}
