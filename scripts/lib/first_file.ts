import { dirname, join } from "node:path";
import type { Plugin } from "rolldown";

/** Modules, by their path from the entry's folder, each with the one export that its importer uses. */
export type FirstFile = Record<string, string>;

/** What agents run all the time. Each further module here makes every command start a little later. */
export const COMMON_COMMANDS: FirstFile = {
  "src/cli/run_hook.ts": "runHook",
  "src/cli/thread/post.ts": "default",
  "src/cli/thread/event.ts": "default",
  "src/cli/thread/log.ts": "default",
  "src/cli/thread/claim.ts": "default",
  "src/cli/thread/release.ts": "default",
  "src/cli/thread/status.ts": "default",
};

/** Turns each `import()` of one of `modules` into a static import, which puts it into the bundle's first file. */
export function intoFirstFile(entry: string, modules: FirstFile): Plugin {
  const root = Deno.realPathSync(dirname(entry));
  const exportOf = new Map(Object.entries(modules).map(([path, name]) => [join(root, path), name]));
  return {
    name: "into the first file",
    transform(code, id): string | null {
      const imports: string[] = [];
      const rewritten = code.replace(/\bimport\("(\.[^"]+)"\)/g, (call, path: string) => {
        const name = exportOf.get(join(dirname(id), path));
        if (!name) return call;
        const local = `firstFile${imports.length}`;
        imports.push(`import { ${name} as ${local} } from "${path}";`);
        return `Promise.resolve({ ${name}: ${local} })`;
      });
      return imports.length > 0 ? rewritten + imports.join("") : null;
    },
  };
}
