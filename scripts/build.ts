import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { assetFiles } from "./lib/assets.ts";
import { type Bundle, bundleIn, makeBundle } from "./lib/bundle.ts";
import { compileCurrent, compileFallback, FALLBACK_VERSION, keepsCode, NoRuntime, type Route } from "./lib/compile.ts";
import { moduleGraph } from "./lib/module_graph.ts";
import { BINARY, CONFIG, MAIN, ROOT } from "./lib/project.ts";
import { runScript } from "./lib/run.ts";

// On this exit status, scripts/install makes a launcher.
const NO_RUNTIME_STATUS = 3;

/** What a build made. It is kept beside the binary, as `OUTPUT.build.json`. */
export interface Build {
  readonly route: Route;
  /** The version of Deno inside the binary. */
  readonly runtime: string;
  /** What was compiled, in `OUTPUT.bundle/`. */
  readonly bundle: Bundle;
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
  const bundle = bundleIn(`${output}.bundle`, entry);
  if (last?.inputs === inputs && existsSync(output) && existsSync(bundle.script)) return { ...last, bundle };

  // Staged beside the output, so that a rename replaces it whole, even while it runs.
  const stage = `${output}.stage`;
  await discard(stage);
  try {
    const staged = await makeBundle(entry, join(stage, "bundle"), { cached: keepsCode() });
    const binary = join(stage, basename(output));
    const route: Route = await compileCurrent(staged, binary) ? "current" : "fallback";
    if (route === "fallback") {
      const uncached = keepsCode() ? await makeBundle(entry, join(stage, "uncached"), { cached: false }) : staged;
      await compileFallback(uncached, binary);
    }
    const made: Build = { route, runtime: route === "current" ? Deno.version.deno : FALLBACK_VERSION, bundle, inputs };
    await discard(record);
    await discard(dirname(bundle.script));
    await Deno.rename(dirname(staged.script), dirname(bundle.script));
    await Deno.rename(binary, output);
    await Deno.writeTextFile(record, JSON.stringify(made, null, 2) + "\n");
    return made;
  } finally {
    await discard(stage);
  }
}

async function digestInputs(entry: string): Promise<string> {
  const sources = await moduleGraph([entry, fileURLToPath(import.meta.url)]);
  const hash = createHash("sha256").update(`${Deno.version.deno}\0${entry}\0`);
  for (const path of [CONFIG, join(ROOT, "deno.lock"), ...sources.keys(), ...assetFiles(entry)].sort()) {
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
    try {
      const { route, runtime } = await build();
      console.error(`build: ${relative(ROOT, BINARY)} is up to date (Deno ${runtime}, ${route} route)`);
      return 0;
    } catch (error) {
      if (!(error instanceof NoRuntime)) throw error;
      console.error(`build: ${error.message}`);
      return NO_RUNTIME_STATUS;
    }
  });
}
