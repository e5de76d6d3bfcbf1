// The bundler replaces this module with one that holds the texts: see scripts/lib/assets.ts.

/** The text of a file of the skill or in one of the `assets` folders, by its path from src/. */
export function readAsset(path: string): string {
  return Deno.readTextFileSync(new URL(`../${path}`, import.meta.url));
}
