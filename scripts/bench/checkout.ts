import { dirname, join } from "node:path";
import { type Lab, Site } from "./lab.ts";

const PER_FOLDER = 100;
const SOURCE = "export const total = (prices: number[]) => prices.reduce((sum, price) => sum + price, 0);\n".repeat(40);

/** The path of a checkout's file number `index`, from its root. */
export function fileName(index: number): string {
  const folder = Math.floor(index / PER_FOLDER);
  return `packages/package${Math.floor(folder / 25)}/src/feature${folder}/module${index}.ts`;
}

/** Makes a repository of `count` committed files, and returns its root. Every twentieth is of a usual size. */
export async function makeCheckout(lab: Lab, count: number): Promise<string> {
  const git = new Site(lab, { name: "git", argv: ["git", "-c", "user.name=bench", "-c", "user.email=bench@invalid"] });
  const root = Deno.realPathSync(git.directory);
  for (let index = 0; index < count; index++) {
    const path = join(root, fileName(index));
    if (index % PER_FOLDER === 0) Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(path, index % 20 === 0 ? SOURCE : "export {};\n");
  }
  for (const args of [["init", "-q"], ["add", "-A"], ["-c", "gc.auto=0", "commit", "-qm", "start"]]) {
    await git.run(args);
  }
  return root;
}
