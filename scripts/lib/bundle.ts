import { join, parse } from "node:path";
import { type OutputChunk, type Plugin, rolldown } from "rolldown";
import { parseAst } from "rolldown/parseAst";
import { inlineAssets } from "./assets.ts";
import { COMMON_COMMANDS, type FirstFile, intoFirstFile } from "./first_file.ts";
import { CONFIG } from "./project.ts";
import { run } from "./run.ts";

/** A program as plain JavaScript. */
export interface Bundle {
  /** The file that every run loads. */
  readonly script: string;
  /** A module that imports all the files that load on demand, for `deno compile --include`. */
  readonly index: string;
}

const PACKAGE = "\0package:";
// Bundled one by one, the entry points that this file imports would each get a copy of the code that they share.
const MCP_SDK = "/src/mcp/sdk.ts";

/** Where the files of the bundle of `entry` lie in `directory`. */
export function bundleIn(directory: string, entry: string): Bundle {
  return { script: join(directory, `${parse(entry).name}.js`), index: join(directory, "index.mjs") };
}

/**
 * Bundles `entry` into `directory`. The first file holds all that `entry` imports statically.
 * `cached` says that the runtime keeps compiled code between runs. A binary does that for the first file alone, which
 * then gets the hook and the common commands too.
 */
export async function makeBundle(entry: string, directory: string, { cached }: { cached: boolean }): Promise<Bundle> {
  const bundle = bundleIn(directory, entry);
  const chunks = await splitUp(entry, cached ? COMMON_COMMANDS : {});
  const first = chunks.find(({ isEntry }) => isEntry)!;
  if (first.imports.length > 0) {
    throw new Error(`every command would load ${first.imports.join(" and ")}; import it only where it loads on demand`);
  }
  const rest = chunks.filter((chunk) => chunk !== first);
  await Deno.mkdir(directory, { recursive: true });
  await Deno.writeTextFile(bundle.script, hideImports(cached ? compileEagerly(first.code) : first.code));
  for (const { fileName, code } of rest) await Deno.writeTextFile(join(directory, fileName), hideImports(code));
  await Deno.writeTextFile(bundle.index, rest.map(({ fileName }) => `import "./${fileName}";\n`).join(""));
  return bundle;
}

async function splitUp(entry: string, firstFile: FirstFile): Promise<OutputChunk[]> {
  await using build = await rolldown({
    input: entry,
    platform: "neutral",
    preserveEntrySignatures: false,
    external: [/^node:/],
    treeshake: { moduleSideEffects: "no-external" },
    plugins: [intoFirstFile(entry, firstFile), packagesFromDeno(), inlineAssets(entry)],
    // A busy machine would be warned of slow plugins, and every warning fails the build.
    checks: { bundlerTimings: false },
    // An import that cannot be found is only a warning to rolldown.
    onLog: (level, log, handle) => handle(level === "warn" ? "error" : level, log),
  });
  const { output } = await build.generate({
    // Deno 1.41 cannot parse some of what compressing makes.
    minify: { compress: false, mangle: true },
    // One other character would make V8 hold the whole file at two bytes a character.
    charset: "ascii",
    comments: { legal: true, annotation: false, jsdoc: false },
  });
  return output.filter((file) => file.type === "chunk");
}

/** Leaves npm packages to Deno, which knows its cache and checks the lock file. */
function packagesFromDeno(): Plugin {
  const { imports }: { imports: Record<string, string> } = JSON.parse(Deno.readTextFileSync(CONFIG));
  // One at a time: a first `deno bundle` installs esbuild, and fails beside another that does the same.
  let last = Promise.resolve("");
  const flatten = (specifier: string): Promise<string> =>
    last = last.then(() => run(Deno.execPath(), ["bundle", "--config", CONFIG, specifier]));
  return {
    name: "packages from Deno",
    resolveId: (id) => Object.hasOwn(imports, id) ? PACKAGE + imports[id] : null,
    load: (id) =>
      id.startsWith(PACKAGE) ? flatten(id.slice(PACKAGE.length)) : id.endsWith(MCP_SDK) ? flatten(id) : null,
  };
}

/** V8 compiles a function in parentheses at once, so it is in Deno's cache. Any other is compiled anew by each run. */
function compileEagerly(code: string): string {
  let [functions, others, end] = ["", "", 0];
  for (const node of parseAst(code).body) {
    if (node.type !== "FunctionDeclaration") continue;
    functions += `var ${node.id!.name}=(${code.slice(node.start, node.end)});`;
    others += `${code.slice(end, node.start)};`;
    end = node.end;
  }
  return functions + others + code.slice(end);
}

/** At each start, `deno run` reads every file that an `import()` plainly names. */
function hideImports(code: string): string {
  return code.replace(/\bimport\((`\.\/[^`]+\.js`)\)/g, "import(String($1))");
}
