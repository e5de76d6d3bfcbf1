import { join } from "node:path";
import { build } from "./build.ts";
import { ROOT } from "./lib/project.ts";
import { run, runScript } from "./lib/run.ts";
import { lockTool } from "./lib/tools.ts";

// The fixtures in tests/fixtures/screens come from these versions. The programs that need Node run on this one.
const PACKAGES: Record<string, string> = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@earendil-works/pi-coding-agent": "1.10.0",
  "@github/copilot": "1.0.102",
  "@google/gemini-cli": "0.72.0",
  "@openai/codex": "0.177.3",
  "@qwen-code/qwen-code": "0.24.4",
  "opencode-ai": "1.19.5",
  "node": "22.23.3",
};

// For the MCP server that the agents take turns on.
const MCP_SDK: Record<string, string> = { "@modelcontextprotocol/sdk": "1.32.3" };

async function install(folder: string, dependencies: Record<string, string>): Promise<void> {
  const prefix = join(ROOT, ".tools", folder);
  await Deno.mkdir(prefix, { recursive: true });
  using _lock = await lockTool(prefix);
  const manifest = JSON.stringify({ private: true, dependencies });
  const record = join(prefix, "installed.json");
  if (await Deno.readTextFile(record).catch(() => "") === manifest) return;
  console.error(`test:agents: installing ${Object.keys(dependencies).join(", ")} into .tools/${folder}`);
  await Deno.writeTextFile(join(prefix, "package.json"), manifest);
  await run("npm", ["install", "--no-audit", "--no-fund", "--no-package-lock"], { cwd: prefix });
  await Deno.writeTextFile(record, manifest);
}

// The arguments of `unshare` that run a command with loopback as its only network.
async function isolation(): Promise<string[]> {
  const args = [
    Deno.uid() === 0 ? "-n" : "-rn",
    "sh",
    "-c",
    'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"',
    "sh",
  ];
  await run("unshare", [...args, "true"]).catch((error) => {
    throw new Error(
      `the agents run only in a network namespace, which takes Linux, unshare, ip and the right to make one: ${error.message}`,
    );
  });
  return args;
}

async function main(args: string[]): Promise<number> {
  const isolated = await isolation();
  await install("agents", PACKAGES);
  await install("mcp", MCP_SDK);
  await install("husky", { husky: "9.1.7" });
  await install("skills", { skills: "1.7.4" });
  // Here, because a first build needs the network.
  await build();
  // So does the test of `deno install`, which resolves the packages afresh.
  await run(Deno.execPath(), ["cache", "--quiet", "--no-lock", "main.ts"], { cwd: ROOT });
  const paths = args.every((arg) => arg.startsWith("-")) ? ["tests/agents-real"] : [];
  const { code } = await new Deno.Command("unshare", {
    args: [...isolated, Deno.execPath(), "run", "-A", join(ROOT, "scripts", "test.ts"), ...paths, ...args],
  }).spawn().status;
  return code;
}

if (import.meta.main) await runScript("test:agents", () => main(Deno.args));
