import { dirname, join } from "node:path";

/** Runs `body` on a temporary directory that holds `files`, given by relative path, and then removes it. */
export async function withFiles<T>(files: Record<string, string>, body: (dir: string) => T | Promise<T>): Promise<T> {
  const dir = await Deno.realPath(await Deno.makeTempDir({ prefix: "muxbus test " }));
  try {
    for (const [name, text] of Object.entries(files)) {
      await Deno.mkdir(dirname(join(dir, name)), { recursive: true });
      await Deno.writeTextFile(join(dir, name), text);
    }
    return await body(dir);
  } finally {
    await Deno.remove(dir, { recursive: true });
  }
}
