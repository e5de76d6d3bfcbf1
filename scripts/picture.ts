// Draws the real board, with a staged herd behind it, as an SVG: picture.ts [FILE [COLUMNS ROWS [KEY...]]]
// EXTRA_AGENTS=N adds that many agents, to see how a long list looks.
import { join } from "node:path";
import { sleep } from "../src/platform/timers.ts";
import { onStage } from "./demo/stage.ts";
import { screenToSvg } from "./demo/svg.ts";
import { ROOT } from "./lib/project.ts";

const [file = join(ROOT, "docs/board.svg"), columns = "100", rows = "24", ...keys] = Deno.args;
const EXTRA = Number(Deno.env.get("EXTRA_AGENTS") ?? 0);

const HERD = [
  ["docs/writer", "gemini", "idle", ""],
  ["api/reviewer", "claude", "done", ""],
  ["api/dev", "codex", "working", "move the orders endpoint to v2"],
  ["shop/tester", "opencode", "working", "run the checkout flow in the browser"],
  ["shop/dev", "claude", "working", "add the address form"],
  ["api/migrator", "claude", "blocked", "Claude needs your permission to use Bash"],
  ...Array.from(
    { length: EXTRA },
    (_, n) => [`batch/w${n + 1}`, "codex", ["working", "idle", "done"][n % 3]!, `翻訳 ${n} 🚀 part`],
  ),
] as const;

await onStage(async (stage) => {
  const here = await stage.openWindow("board", Number(columns), Number(rows));
  const muxbus = (...args: string[]): Promise<string> => stage.run(["muxbus", ...args], here);
  const as = (id: string, ...args: string[]): Promise<string> =>
    stage.run(["muxbus", "thread", ...args], {
      MUXBUS_ID: id,
      MUXBUS_PID: String(4100 + id.length * 37),
      MUXBUS_THREAD: "shop",
    });
  await stage.run(["tmux", "set", "-g", "status", "off", ";", "rename-session", "work"]);
  await muxbus("thread", "new", "shop");
  for (const [id = "", kind = "", state = "", message = ""] of HERD) {
    await muxbus(
      "spawn",
      "--id",
      id,
      "--window",
      id.split("/")[0]!,
      "--",
      "sh",
      "-c",
      'echo "$0"; exec sleep 600',
      message,
    );
    await muxbus("report", "--id", id, "--agent", kind, "--state", state, "--message", message);
  }
  await as("shop/tester", "claim", "browser", "--ttl", "18m", "--why", "checkout flow");
  await as("api/migrator", "claim", "staging-db", "--ttl", "45m", "--why", "orders migration");
  await as("api/dev", "event", "orders now come from /v2/orders; @shop/dev please update the client");
  await as("shop/dev", "post", "@api/dev done, the client is on v2");
  await as("api/migrator", "ask", "May I drop the legacy_orders table?");
  const waiter = "MUXBUS_ID=shop/dev MUXBUS_PID=4396 muxbus thread claim browser --ttl 5m --wait 10m --thread shop";
  await stage.run(["tmux", "new-window", "-d", waiter]);
  await stage.run(["tmux", "respawn-pane", "-k", "-t", here.TMUX_PANE!, "muxbus board --thread shop"]);
  const capture = (): Promise<string> => stage.run(["tmux", "capture-pane", "-e", "-p", "-t", here.TMUX_PANE!]);
  for (let tries = 0; tries < 100 && !/waiting.*legacy|legacy.*waiting/s.test(await capture()); tries++) {
    await sleep(100);
  }
  for (const key of keys) await stage.run(["tmux", "send-keys", "-t", here.TMUX_PANE!, key]);
  await sleep(1500);
  await Deno.writeTextFile(file, screenToSvg(await capture(), Number(columns), Number(rows)));
  console.log(`wrote ${file}`);
});
