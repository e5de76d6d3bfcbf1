import { fileURLToPath, pathToFileURL } from "node:url";
import { CONFIG } from "./project.ts";
import { run } from "./run.ts";

/** One local file's import of another. Only `static` and `dynamic` imports exist at run time. */
export interface Import {
  readonly path: string;
  readonly kind: "static" | "dynamic" | "type";
}

/** Local files by absolute path, each with the local files it imports. */
export type ModuleGraph = ReadonlyMap<string, readonly Import[]>;

interface Dependency {
  code?: { specifier?: string };
  type?: { specifier?: string };
  isDynamic?: boolean;
}

/** The local files that `entries` reach, as Deno itself resolves them. */
export async function moduleGraph(entries: readonly string[]): Promise<ModuleGraph> {
  // `deno info` takes one root, so a throwaway module imports all the entries.
  const root = await Deno.makeTempFile({ suffix: ".ts" });
  try {
    await Deno.writeTextFile(root, entries.map((entry) => `import "${pathToFileURL(entry)}";\n`).join(""));
    const info: { roots: string[]; modules: { specifier: string; dependencies?: Dependency[] }[] } = JSON.parse(
      await run(Deno.execPath(), ["info", "--json", "--config", CONFIG, root]),
    );
    return new Map(
      info.modules
        .filter(({ specifier }) => specifier.startsWith("file:") && !info.roots.includes(specifier))
        .map(({ specifier, dependencies = [] }) => [fileURLToPath(specifier), dependencies.flatMap(localImport)]),
    );
  } finally {
    await Deno.remove(root);
  }
}

function localImport({ code, type, isDynamic }: Dependency): Import[] {
  const specifier = (code ?? type)?.specifier;
  if (!specifier?.startsWith("file:")) return [];
  return [{ path: fileURLToPath(specifier), kind: !code ? "type" : isDynamic ? "dynamic" : "static" }];
}
