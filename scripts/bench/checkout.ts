import { dirname, join } from "node:path";
import { run } from "../lib/run.ts";
import type { Lab } from "./lab.ts";
import type { Site } from "./site.ts";

const PER_FOLDER = 100;
// 200 lines and 9 KB.
const SOURCE = 'export const label = (n) => `"item" ${n + 1}`;\n'.repeat(200);

/** A git repository of committed files. */
export interface Checkout {
  root: string;
  /** The absolute path of its file number `index`. */
  file(index: number): string;
}

/** Makes a repository of `count` files. One in `every` is of a usual size, and the others have one line. */
export async function makeCheckout(lab: Lab, count: number, every: number = 1): Promise<Checkout> {
  const root = Deno.realPathSync(Deno.makeTempDirSync({ dir: lab.root }));
  const file = (index: number): string => {
    const folder = Math.floor(index / PER_FOLDER);
    return join(root, `packages/package${Math.floor(folder / 25)}/src/feature${folder}/module${index}.ts`);
  };
  for (let index = 0; index < count; index++) {
    if (index % PER_FOLDER === 0) Deno.mkdirSync(dirname(file(index)), { recursive: true });
    Deno.writeTextFileSync(file(index), index % every === 0 ? SOURCE : "export {};\n");
  }
  const settings = ["user.name=bench", "user.email=bench@invalid", "gc.auto=0"].flatMap((each) => ["-c", each]);
  for (const args of [["init", "-q"], ["add", "-A"], ["commit", "-qm", "start"]]) {
    await run("git", [...settings, ...args], { cwd: root, clearEnv: true, env: { PATH: Deno.env.get("PATH") ?? "" } });
  }
  return { root, file };
}

/** The files of a checkout of which muxbus has recorded a read or a write. */
export async function recordedFiles(site: Site, { root }: Checkout): Promise<Set<string>> {
  const { stdout } = await site.run(["who", "--json", root]);
  const files: { path: string; readers: unknown[]; last_write: { author: string | null } | null }[] = JSON.parse(
    stdout,
  );
  const known = files.filter((file) => file.readers.length > 0 || file.last_write?.author);
  return new Set(known.map(({ path }) => path));
}
