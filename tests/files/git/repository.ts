import { strictEqual } from "node:assert";
import type { GitStep } from "../../../src/files/step.ts";
import { withFiles } from "../../support/files.ts";

/** An environment in which git reads no settings of the user's or the system's. */
export const ENV: Record<string, string> = {
  PATH: Deno.env.get("PATH")!,
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Ada",
  GIT_AUTHOR_EMAIL: "ada@example.com",
  GIT_COMMITTER_NAME: "Ada",
  GIT_COMMITTER_EMAIL: "ada@example.com",
  GIT_EDITOR: "true",
};

/** Runs a line in bash, whether or not it succeeds. */
export async function bash(line: string, cwd: string, env = ENV): Promise<{ code: number; out: string; err: string }> {
  const { code, stdout, stderr } = await new Deno.Command("bash", {
    args: ["-c", line],
    cwd,
    env,
    clearEnv: true,
    stdin: "null",
  })
    .output();
  return { code, out: new TextDecoder().decode(stdout), err: new TextDecoder().decode(stderr) };
}

/** Runs a script that must succeed, and returns its output. */
export async function sh(script: string, cwd: string): Promise<string> {
  const { code, out, err } = await bash(`set -e\n${script}`, cwd);
  strictEqual(code, 0, `${script}\n${err}`);
  return out.trim();
}

/** Runs `body` on a new repository in which `script` has run. Its parent directory is temporary too. */
export function withRepository<T>(script: string, body: (root: string) => Promise<T>): Promise<T> {
  return withFiles({}, async (dir) => {
    await sh(`git init -q -b main --template= repo; cd repo\n${script}`, dir);
    return await body(`${dir}/repo`);
  });
}

/** Copies a directory of plain files, without starting a process. */
export function copyTree(from: string, to: string): void {
  Deno.mkdirSync(to, { recursive: true });
  for (const { name, isDirectory } of Deno.readDirSync(from)) {
    (isDirectory ? copyTree : Deno.copyFileSync)(`${from}/${name}`, `${to}/${name}`);
  }
}

/** The text of a file, or undefined if it is no file. */
export function textAt(path: string): string | undefined {
  try {
    return Deno.readTextFileSync(path);
  } catch {
    return undefined;
  }
}

/** The steps of a line of git commands joined by `&&`, with single quotes. A word with a `$` is unknown. */
export function stepsOf(line: string, cwd: string): GitStep[] {
  return line.split(" && ").map((command) => ({
    type: "git",
    cwd,
    args: command.match(/(?:'[^']*'|\S)+/g)!.slice(1)
      .map((word) => word.includes("$") ? undefined : word.replaceAll("'", "")),
  }));
}
