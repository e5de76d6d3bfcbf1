import { isAbsolute } from "node:path";

/** The program whose path a variable holds, or undefined if it is not set. Throws if no program is there. */
export function namedProgram(variable: string): string | undefined {
  const path = Deno.env.get(variable);
  if (!path) return undefined;
  if (isAbsolute(path) && isExecutable(path)) return path;
  throw new Error(`${variable} is "${path}", which is not the absolute path of a program`);
}

function isExecutable(path: string): boolean {
  try {
    const { isFile, mode } = Deno.statSync(path);
    return isFile && ((mode ?? 0) & 0o111) !== 0;
  } catch {
    return false;
  }
}
