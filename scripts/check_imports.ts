import { join, relative } from "node:path";
import jsTokens from "js-tokens";
import { type ModuleGraph, moduleGraph } from "./lib/module_graph.ts";
import { filesUnder, ROOT } from "./lib/project.ts";
import { runScript } from "./lib/run.ts";

// From the top down: a layer imports only from itself and from those after it.
const LAYERS = [
  "main.ts",
  ...[
    "cli",
    "board",
    "daemon",
    "hook",
    "doctor",
    "setup",
    "archive",
    "ops",
    "client",
    "jobs",
    "leases",
    "threads",
    "mentions",
    "agents",
    "panes",
    "harnesses",
    "store",
    "platform",
  ]
    .map((folder) => `src/${folder}/`),
];

const RESERVED = [
  { job: "touch Deno KV", pattern: /\bDeno\.(openKv|Kv\w*|AtomicOperation)\b/, owners: ["src/store/"] },
  {
    job: "print",
    pattern: /\bconsole\.\w+|\b(Deno|process)\.std(out|err)\b/,
    owners: ["src/cli/", "src/board/", "src/platform/stdio.ts"],
  },
];

/** Every breach of the layout's rules in the project at `root`, one line each. */
export async function checkImports(root: string): Promise<string[]> {
  const files = [...filesUnder(join(root, "main.ts")), ...filesUnder(join(root, "src"))]
    .filter((path) => path.endsWith(".ts"));
  if (files.length === 0) return [`no source files in ${root}`];
  const graph = await moduleGraph(files);
  const name = (path: string): string => relative(root, path);
  return [
    ...files.flatMap((path) => wrongDirections(name(path), (graph.get(path) ?? []).map((to) => name(to.path)))),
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
  const lines = codeOnly(source).split("\n");
  return RESERVED
    .filter(({ owners }) => !owners.some((owner) => file.startsWith(owner)))
    .flatMap(({ job, pattern, owners }) =>
      lines.flatMap((line, index) => {
        const use = pattern.exec(line)?.[0];
        return use ? [`${file}:${index + 1}: uses ${use}, but only ${owners.join(", ")} may ${job}`] : [];
      })
    );
}

// Blanks comments and literals, which may well mention what the code must not do. Line numbers stay.
function codeOnly(source: string): string {
  return [...jsTokens(source)]
    .map(({ type, value }) => /Comment|Literal|Template/.test(type) ? value.replace(/.+/g, " ") : value)
    .join("");
}

if (import.meta.main) {
  await runScript("check_imports", async () => {
    const problems = await checkImports(ROOT);
    console.error(problems.join("\n") || "Checked the imports");
    return problems.length === 0 ? 0 : 1;
  });
}
