import { join, relative } from "node:path";
import type { Plugin } from "rolldown";
import { filesUnder, ROOT } from "./project.ts";

const SOURCE = join(ROOT, "src");
const READER = join(SOURCE, "setup", "assets.ts");

/** The files that muxbus installs as they are, such as the skill: all those in a folder named `assets` below src/. */
export function assetFiles(): string[] {
  return filesUnder(SOURCE).filter((path) => relative(SOURCE, path).includes("/assets/"));
}

/** Replaces the module that reads the assets from disk with one that holds their texts. */
export function inlineAssets(): Plugin {
  return {
    name: "inline assets",
    load(id): string | null {
      if (id !== READER) return null;
      const texts = assetFiles().map((path) => [relative(SOURCE, path), Deno.readTextFileSync(path)]);
      return `const TEXTS = new Map(${JSON.stringify(texts)});
        export function readAsset(path) {
          if (!TEXTS.has(path)) throw new Error("this build has no " + path);
          return TEXTS.get(path);
        }`;
    },
  };
}
