import { openStore, type Store } from "../../src/store/store.ts";
import { requireThread } from "../../src/threads/catalog.ts";
import { appendMessage } from "../../src/threads/messages.ts";
import { GLOBAL } from "../../src/threads/thread.ts";
import { type Lab, Site } from "./lab.ts";

const BATCH = 900;

/** The text of every message that the benchmark writes. */
export const BODY: string = "the staging database was reset, so run the seed script before the tests";

const SESSION = { session_id: "5c1d7e52-8f0a-4a6b-9d3e-2b7f6a1c0e94", cwd: "/" };

/** A hook's input after a tool call. */
export const TOOL_EVENT: string = JSON.stringify({
  hook_event_name: "PostToolUse",
  ...SESSION,
  tool_name: "Bash",
  tool_input: { command: "npm test" },
  tool_response: { stdout: "ok\n".repeat(300) },
});

/** A hook's input before an edit. */
export const EDIT_EVENT: string = JSON.stringify({
  hook_event_name: "PreToolUse",
  ...SESSION,
  tool_name: "Edit",
  tool_input: { file_path: "/shop/src/cart.ts", old_string: "let total", new_string: "const total" },
});

/** A site's store, opened in this process. */
export function storeOf(lab: Lab, site: Site): Store {
  const store = openStore(site.env);
  lab.defer(() => store.close());
  return store;
}

/** Writes `count` recent messages into a site's `global`: one event in ten, and the rest notes. */
export async function seedMessages(site: Site, count: number): Promise<void> {
  const store = openStore(site.env);
  const by = { name: "seed", job: "", run: "", pid: "1" };
  for (let written = 0; written < count; written += BATCH) {
    await store.transact(async (tx) => {
      for (let index = written; index < Math.min(written + BATCH, count); index++) {
        appendMessage(tx, await requireThread(tx, GLOBAL), { kind: index % 10 ? "note" : "event", by, body: BODY });
      }
    });
  }
  store.close();
}

/** A private tmux server. Returns the variables of its one pane. */
export async function tmuxPane(lab: Lab): Promise<Record<string, string>> {
  const tmux = new Site(lab, { name: "tmux", argv: ["tmux", "-S", `${lab.root}/tmux`, "-f", "/dev/null"] });
  const { stdout } = await tmux.run([
    "new-session",
    "-d",
    "-n",
    "bench",
    "-PF",
    "#{socket_path},#{pid},0 #{pane_id}",
    "cat",
  ]);
  lab.defer(() => tmux.run(["kill-server"]));
  const [TMUX = "", TMUX_PANE = ""] = stdout.trim().split(" ");
  return { TMUX, TMUX_PANE };
}
