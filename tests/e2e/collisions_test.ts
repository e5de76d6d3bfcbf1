import assert from "node:assert/strict";
import { hook, Program, replyOf } from "../hook/program_driver.ts";
import { e2e, type Sandbox } from "../support/e2e.ts";

const FIX = "one\nthe fix\n";
const bash = (command: string) => ({ tool_name: "Bash", tool_input: { command }, tool_use_id: command });
const text = (bus: Sandbox) => Deno.readTextFileSync(`${bus.cwd}/a.ts`);

// How the other programs announce a shell line before and after it runs.
const DIALECTS = {
  codex: (line: string, after: boolean) => ({ hook_event_name: after ? "PostToolUse" : "PreToolUse", ...bash(line) }),
  gemini: (command: string, after: boolean) => ({
    hook_event_name: after ? "AfterTool" : "BeforeTool",
    tool_name: "run_shell_command",
    tool_input: { command },
  }),
  opencode: (command: string, after: boolean) => ({
    hook: `tool.execute.${after ? "after" : "before"}`,
    input: { tool: "bash", sessionID: "opencode", callID: command, ...after && { args: { command } } },
    output: after ? {} : { args: { command } },
  }),
};

async function makeRepository(bus: Sandbox): Promise<void> {
  const commit = "git -c user.name=test -c user.email=test@example.invalid commit -qm first";
  assert.equal((await bus.sh(`git init -q && echo one > a.ts && git add a.ts && ${commit}`)).code, 0);
}

/** Runs a line between its two hooks, unless the first denies it. Returns the denial. */
// deno-lint-ignore no-explicit-any
async function attempt(fire: (after: boolean) => Promise<any>, run: () => Promise<unknown>): Promise<string> {
  const reply = await fire(false);
  const denial = reply?.deny ?? reply?.reason ?? reply?.hookSpecificOutput?.permissionDecisionReason;
  if (denial) return denial;
  await run();
  await fire(true);
  return "";
}

e2e("no program can overwrite, reset or `sed -i` away the fix of another", async (bus) => {
  await makeRepository(bus);
  const others = Object.entries(DIALECTS).map(([kind, eventOf]) => (line: string) =>
    attempt(async (after) => {
      const stdin = JSON.stringify({ session_id: kind, cwd: bus.cwd, ...eventOf(line, after) });
      return replyOf(await bus.run(["hook", "--agent", kind], { env: { MUXBUS_ID: kind }, stdin }));
    }, () => bus.sh(line))
  );
  const allTry = async (line: string, denial: RegExp) => {
    for (const said of await Promise.all(others.map((sh) => sh(line)))) assert.match(said, denial);
  };
  await allTry("cat a.ts", /^$/);
  const edit = { tool_name: "Edit", tool_input: { file_path: `${bus.cwd}/a.ts` }, tool_use_id: "edit" };
  await attempt(
    (after) => hook(bus, "api", after ? "PostToolUse" : "PreToolUse", edit),
    () => Deno.writeTextFile(`${bus.cwd}/a.ts`, FIX),
  );
  await allTry("echo lost > a.ts", /a\.ts was changed by api at .*, after you last saw it/);
  await allTry("git stash && git reset --hard", /a\.ts: changed by api \(in mid-turn\)/);
  await bus.ok(["thread", "claim", "path:a.ts", "--ttl", "5m", "--as", "api"]);
  await allTry("sed -i /fix/d a.ts", /a\.ts is held by api/);
  assert.equal(text(bus), FIX);
  assert.equal((await bus.json(["history", "--id", "codex", "--json"])).agents[0].collisions, 3);
});

e2e("work follows an agent through a rename, and does not pass to the next program in a pane", async (bus) => {
  await makeRepository(bus);
  const tmux = await bus.tmux();
  const start = async (session: string, pane?: string) => {
    const program = await (await Program.start(bus, tmux, "", pane)).begin(session);
    const sh = (line: string) =>
      attempt(
        (after) => program.hook(after ? "PostToolUse" : "PreToolUse", session, bash(line)),
        () => program.order({ line }),
      );
    return { program, sh };
  };
  const [api, other] = await Promise.all([start("one"), start("two")]);
  await api.sh("echo the fix >> a.ts");
  await api.sh("muxbus thread register --as api");
  assert.match(await other.sh("git checkout ."), /a\.ts: changed by api \(in mid-turn\)/);
  assert.equal(text(bus), FIX);
  assert.equal(await api.sh("git checkout ."), "");

  await other.sh("echo the fix >> a.ts");
  await other.program.crash();
  const next = await start("three", other.program.pane);
  assert.match(await next.sh("git checkout ."), /a\.ts: changed by \S+ \(gone\)/);
  assert.equal(text(bus), FIX);
});
