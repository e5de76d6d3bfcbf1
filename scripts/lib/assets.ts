import { dirname, join, relative } from "node:path";
import type { Plugin } from "rolldown";
import { filesUnder } from "./project.ts";

/** The files that setup installs: the entry's skills/, and those in any `assets` folder of its src/. */
export function assetFiles(entry: string): string[] {
  const source = sourceOf(entry);
  const inSource = filesUnder(source).filter((path) => relative(source, path).includes("/assets/"));
  return [...inSource, ...filesUnder(join(source, "../skills"))];
}

/** Replaces the module that reads the assets from disk with one that holds their texts. */
export function inlineAssets(entry: string): Plugin {
  const source = sourceOf(entry);
  return {
    name: "inline assets",
    load(id): string | null {
      if (id !== join(source, "setup", "assets.ts")) return null;
      // Encoded, so that the later passes over the bundle take nothing in a text for code.
      const texts = assetFiles(entry).map((path) => [relative(source, path), encodeURI(Deno.readTextFileSync(path))]);
      return `const TEXTS = new Map(${JSON.stringify(texts)});
        export function readAsset(path) {
          if (!TEXTS.has(path)) throw new Error("this build has no " + path);
          return decodeURI(TEXTS.get(path));
        }`;
    },
  };
}

// The bundler knows modules by their real paths.
function sourceOf(entry: string): string {
  return join(Deno.realPathSync(dirname(entry)), "src");
}
