import { join } from "node:path";
import { shellQuote } from "../src/platform/text.ts";
import { lostUpdate } from "./demo/lost_update.ts";
import { onStage, say } from "./demo/stage.ts";
import { ROOT } from "./lib/project.ts";

const WORKER = [Deno.execPath(), "run", "-A", "--no-config", join(ROOT, "scripts/demo/worker.ts")];

await onStage(async (stage) => {
  await lostUpdate(stage);

  const coordinator = { ...await stage.openWindow("shop"), MUXBUS_ID: "lead" };
  const muxbus = (...args: string[]): Promise<string> => stage.run(["muxbus", ...args], coordinator);
  const show = async (args: string[], digest: (output: string) => string = String): Promise<void> => {
    console.log(`%c$ muxbus ${args.map(shellQuote).join(" ")}`, "color: cyan");
    const output = digest(await muxbus(...args));
    if (output) console.log(output);
  };
  const states = (reply: string): string =>
    JSON.parse(reply).result.matched.map((agent: { id: string; state: string }) => `(${agent.id} is ${agent.state})`)
      .join(" ");

  say("Two workers start in panes of a private tmux server. Each is a small script in the place of a coding agent.");
  for (const id of ["ada", "bob"]) await muxbus("spawn", "--id", id, "--", ...WORKER);
  await muxbus("wait", "--id", "ada,bob", "--all", "--state", "idle", "--timeout", "60");
  await show(["list"]);

  say("Both get work that needs the one browser, so they take turns.");
  await show(["send", "--id", "ada", "test signup"]);
  await show(["send", "--id", "bob", "test checkout"]);
  await show(["thread", "status"]);

  say("The coordinator waits for both, woken by push, and reads a pane.");
  await show(["wait", "--id", "ada,bob", "--all", "--state", "done", "--timeout", "60"], states);
  await show(["peek", "--id", "bob", "--join"]);

  say("ada changes something that bob relies on, and wakes bob with a mention.");
  await show(["ack", "--id", "ada,bob"]);
  await show(["send", "--id", "ada", "tell @bob the signup form has changed"]);
  await show(["wait", "--id", "ada,bob", "--all", "--state", "done", "--timeout", "60"], states);
  await show(["peek", "--id", "bob", "--join"], (screen) => screen.split("\n").slice(-2).join("\n"));

  say("The window's thread is the record of it all.");
  await show(["thread", "log"]);
});
