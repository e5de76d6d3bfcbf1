import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, dirname, join, parse, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { compileCurrent, compileFallback, FALLBACK_VERSION, type Route } from "./lib/compile.ts";
import { moduleGraph } from "./lib/module_graph.ts";
import { BINARY, CONFIG, MAIN, ROOT } from "./lib/project.ts";
import { run, runScript } from "./lib/run.ts";

/** What a build made. It is kept beside the binary, as `OUTPUT.build.json`. */
export interface Build {
  readonly route: Route;
  /** The version of Deno inside the binary. */
  readonly runtime: string;
  /** The bundle's entry script, in `OUTPUT.bundle/`. */
  readonly bundle: string;
  /** A digest of everything the binary was made from. */
  readonly inputs: string;
}

/** Bundles and compiles `entry` into the executable `output`, unless no input changed since the last time. */
export async function build(entry: string = MAIN, output: string = BINARY): Promise<Build> {
  entry = resolve(entry);
  output = resolve(output);
  await Deno.mkdir(dirname(output), { recursive: true });
  using lock = await Deno.open(`${output}.lock`, { create: true, write: true });
  await lock.lock(true);

  const record = `${output}.build.json`;
  const inputs = await digestInputs(entry);
  const last: Build | undefined = await Deno.readTextFile(record).then(JSON.parse).catch(() => undefined);
  const script = `${parse(entry).name}.js`;
  const bundle = join(`${output}.bundle`, script);
  if (last?.inputs === inputs && existsSync(output) && existsSync(bundle)) return { ...last, bundle };

  // Staged beside the output, so that a rename replaces it whole, even while it runs.
  const stage = `${output}.stage`;
  await discard(stage);
  try {
    const chunks = join(stage, "bundle");
    const binary = join(stage, basename(output));
    await makeBundle(entry, chunks, { split: false });
    const route: Route = await compileCurrent(join(chunks, script), binary) ? "current" : "fallback";
    if (route === "fallback") {
      await makeBundle(entry, join(stage, "split"), { split: true });
      await compileFallback(join(stage, "split", script), binary);
    }
    const made: Build = { route, runtime: route === "current" ? Deno.version.deno : FALLBACK_VERSION, bundle, inputs };
    await discard(record);
    await discard(dirname(bundle));
    await Deno.rename(chunks, dirname(bundle));
    await Deno.rename(binary, output);
    await Deno.writeTextFile(record, JSON.stringify(made, null, 2) + "\n");
    return made;
  } finally {
    await discard(stage);
  }
}

/**
 * The current Deno caches compiled code and pays for each module, so it starts soonest from one file. The old one
 * parses all that it loads, so it starts soonest from many.
 */
async function makeBundle(entry: string, directory: string, { split }: { split: boolean }): Promise<void> {
  const flags = ["--config", CONFIG, "--minify", "--outdir", directory, ...(split ? ["--code-splitting"] : [])];
  await run(Deno.execPath(), ["bundle", ...flags, entry]);
  if (split) return;
  const text = await Deno.readTextFile(join(directory, `${parse(entry).name}.js`));
  const [, builtIn] = /\bfrom"(node:[\w/]+)"/.exec(text) ?? [];
  if (builtIn) throw new Error(`every command would load ${builtIn}; import it as src/platform/node_path.ts does`);
}

async function digestInputs(entry: string): Promise<string> {
  const sources = await moduleGraph([entry, fileURLToPath(import.meta.url)]);
  const hash = createHash("sha256").update(`${Deno.version.deno}\0${entry}\0`);
  for (const path of [CONFIG, join(ROOT, "deno.lock"), ...sources.keys()].sort()) {
    // A missing import is left for the bundler, whose error names the importing line.
    hash.update(`${path}\0`).update(await Deno.readFile(path).catch(() => "missing"));
  }
  return hash.digest("hex");
}

async function discard(path: string): Promise<void> {
  if (existsSync(path)) await Deno.remove(path, { recursive: true });
}

if (import.meta.main) {
  await runScript("build", async () => {
    const { route, runtime } = await build();
    console.error(`build: ${relative(ROOT, BINARY)} is up to date (Deno ${runtime}, ${route} route)`);
    return 0;
  });
}
