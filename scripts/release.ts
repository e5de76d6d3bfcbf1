import { join, relative } from "node:path";
import { VERSION } from "../src/platform/version.ts";
import { build } from "./build.ts";
import { packArchive } from "./lib/archive.ts";
import { makeBundle } from "./lib/bundle.ts";
import { compileCurrent, keepsCode } from "./lib/compile.ts";
import { BINARY, MAIN, ROOT } from "./lib/project.ts";
import { runScript } from "./lib/run.ts";

const TARGETS: Record<string, string> = {
  "linux-x64": "x86_64-unknown-linux-gnu",
  "linux-arm64": "aarch64-unknown-linux-gnu",
  "macos-x64": "x86_64-apple-darwin",
  "macos-arm64": "aarch64-apple-darwin",
};

async function main(args: string[]): Promise<number> {
  const unknown = args.find((arg) => arg !== "--all");
  if (unknown) throw new Error(`unknown argument ${unknown}; the only one is --all, which fails unless all are built`);
  const { route, runtime } = await build();
  const directory = join(ROOT, "dist", "release");
  await Deno.remove(directory, { recursive: true }).catch(() => {});
  await Deno.mkdir(directory);

  const missing: string[] = [];
  for (const [platform, target] of Object.entries(TARGETS)) {
    const say = (text: string): void => console.error(`release: ${platform}: ${text}`);
    const name = `muxbus-${VERSION}-${platform}`;
    const binary = join(directory, "muxbus");
    if (await compileFor(target, binary)) {
      say(`built ${relative(ROOT, await packArchive(binary, directory, name))} (Deno ${Deno.version.deno})`);
      await Deno.remove(binary);
      continue;
    }
    missing.push(platform);
    say(`not built: Deno ${Deno.version.deno} cannot download its runtime for ${target}`);
    if (target !== Deno.build.target || route !== "fallback") continue;
    const archive = await packArchive(BINARY, directory, `${name}-fallback`);
    say(`built ${relative(ROOT, archive)} by the fallback route instead (Deno ${runtime}); it is not for publishing`);
  }
  if (args.includes("--all") && missing.length > 0) throw new Error(`a release needs ${missing.join(", ")} too`);
  if ([...Deno.readDirSync(directory)].length === 0) throw new Error("no archive could be built");
  return 0;
}

async function compileFor(target: string, binary: string): Promise<boolean> {
  const stage = await Deno.makeTempDir();
  try {
    return await compileCurrent(await makeBundle(MAIN, stage, { cached: keepsCode(target) }), binary, target);
  } finally {
    await Deno.remove(stage, { recursive: true });
  }
}

if (import.meta.main) await runScript("release", () => main(Deno.args));
