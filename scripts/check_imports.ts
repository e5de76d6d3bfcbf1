import { join, relative } from "node:path";
import jsTokens from "js-tokens";
import { ADAPTERS, IMPORTERS, LAYERS, RESERVED } from "./lib/layout_rules.ts";
import { type ModuleGraph, moduleGraph } from "./lib/module_graph.ts";
import { filesUnder, ROOT } from "./lib/project.ts";
import { runScript } from "./lib/run.ts";

/** The folder that holds all that is known of one coding agent or multiplexer. */
interface Adapter {
  name: string;
  folder: string;
  table: string;
}

/** Every breach of the layout's rules in the project at `root`, one line each. */
export async function checkImports(root: string): Promise<string[]> {
  const files = [...filesUnder(join(root, "main.ts")), ...filesUnder(join(root, "src"))]
    .filter((path) => path.endsWith(".ts"));
  if (files.length === 0) return [`no source files in ${root}`];
  const graph = await moduleGraph(files);
  const name = (path: string): string => relative(root, path);
  const importsOf = (path: string): string[] => (graph.get(path) ?? []).map((to) => name(to.path));
  const adapters = adaptersAmong(files.map(name));
  return [
    ...files.flatMap((path) => wrongDirections(name(path), importsOf(path))),
    ...files.flatMap((path) => wrongImporters(name(path), importsOf(path), adapters)),
    ...files.flatMap((path) => strayKnowledge(name(path), Deno.readTextFileSync(path), adapters)),
    ...cycles(graph).map((cycle) => `import cycle: ${cycle.map(name).join(" -> ")}`),
    ...files.flatMap((path) => reservedUses(name(path), Deno.readTextFileSync(path))),
  ];
}

function layerOf(file: string): number {
  return LAYERS.findIndex((layer) => file.startsWith(layer));
}

function wrongDirections(file: string, imports: string[]): string[] {
  const layer = layerOf(file);
  if (layer < 0) return [`${file}: is in no layer; move it, or add its folder to scripts/check_imports.ts`];
  return imports.filter((to) => layerOf(to) < layer).map((to) => `${file}: imports ${to}, which is not below it`);
}

function adaptersAmong(files: string[]): Adapter[] {
  return ADAPTERS.flatMap(({ folder, table, shared }) => {
    const names = files.filter((file) => file.startsWith(folder)).flatMap((file) =>
      /^[^/]+(?=\/)/.exec(file.slice(folder.length)) ?? []
    );
    return [...new Set(names)].filter((name) => !shared.includes(name))
      .map((name) => ({ name, folder: `${folder}${name}/`, table }));
  });
}

function wrongImporters(file: string, imports: string[], adapters: Adapter[]): string[] {
  return imports.flatMap((to) => {
    const adapter = adapters.find(({ folder }) => to.startsWith(folder));
    const allowed = adapter ? [adapter.table, adapter.folder] : IMPORTERS[to];
    return allowed && !isAmong(file, allowed) ? [`${file}: imports ${to}, which only ${allowed.join(", ")} may`] : [];
  });
}

// Help texts and comments may name a program. A comparison with its name, or one of its variables, is logic.
function strayKnowledge(file: string, source: string, adapters: Adapter[]): string[] {
  const lines = without(/Comment/, source).split("\n");
  return adapters.filter(({ folder, table }) => !isAmong(file, [folder, table])).flatMap(({ name, folder }) => {
    const compared = `(?:[=!]==? |case |includes\\(|startsWith\\()"${name}"|"${name}" [=!]==?`;
    const pattern = new RegExp(`${compared}|\\b${name.toUpperCase()}(?:_[A-Z_]+)?\\b`);
    return lines.flatMap((line, index) => {
      const use = pattern.exec(line)?.[0];
      return use ? [`${file}:${index + 1}: uses ${use}, which belongs in ${folder}`] : [];
    });
  });
}

function isAmong(file: string, paths: string[]): boolean {
  return paths.some((path) => file.startsWith(path));
}

// Only static imports count: types are erased, and a lazy import runs after its importer has loaded.
function cycles(graph: ModuleGraph): string[][] {
  const found: string[][] = [];
  const done = new Set<string>();
  const visit = (path: string, trail: string[]): void => {
    if (done.has(path)) return;
    if (trail.includes(path)) {
      found.push([...trail.slice(trail.indexOf(path)), path]);
      return;
    }
    for (const to of graph.get(path) ?? []) if (to.kind === "static") visit(to.path, [...trail, path]);
    done.add(path);
  };
  for (const path of graph.keys()) visit(path, []);
  return found;
}

function reservedUses(file: string, source: string): string[] {
  // Comments and literals may well mention what the code must not do.
  const lines = without(/Comment|Literal|Template/, source).split("\n");
  return RESERVED
    .filter(({ owners }) => !isAmong(file, owners))
    .flatMap(({ job, pattern, owners }) =>
      lines.flatMap((line, index) => {
        const use = pattern.exec(line)?.[0];
        return use ? [`${file}:${index + 1}: uses ${use}, but only ${owners.join(", ")} may ${job}`] : [];
      })
    );
}

/** `source` with some kinds of token blanked. Line numbers stay. */
function without(kinds: RegExp, source: string): string {
  return [...jsTokens(source)]
    .map(({ type, value }) => kinds.test(type) ? value.replace(/.+/g, " ") : value)
    .join("");
}

if (import.meta.main) {
  await runScript("check_imports", async () => {
    const problems = await checkImports(ROOT);
    console.error(problems.join("\n") || "Checked the imports");
    return problems.length === 0 ? 0 : 1;
  });
}
