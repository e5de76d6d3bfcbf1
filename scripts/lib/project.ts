import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The repository's top directory. */
export const ROOT: string = fileURLToPath(new URL("../..", import.meta.url));
/** The project's Deno configuration. */
export const CONFIG: string = join(ROOT, "deno.json");
/** The program's entry point. */
export const MAIN: string = join(ROOT, "main.ts");
/** Where the build puts the binary. */
export const BINARY: string = join(ROOT, "dist", "muxbus");

/** Every file at or below `path`, sorted; none when it does not exist. Links inside it are not followed. */
export function filesUnder(path: string): string[] {
  try {
    if (!Deno.statSync(path).isDirectory) return [path];
    return [...Deno.readDirSync(path)]
      .flatMap((entry) => entry.isDirectory ? filesUnder(join(path, entry.name)) : [join(path, entry.name)])
      .sort();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return [];
    throw error;
  }
}
