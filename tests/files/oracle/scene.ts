import { deepStrictEqual } from "node:assert";
import { dirname } from "node:path";
import { openRegistry } from "../../../src/agents/registry/registry.ts";
import { socketAddress } from "../../../src/client/address.ts";
import type { Context } from "../../../src/ops/context.ts";
import { claimLeases } from "../../../src/ops/leases/claim.ts";
import { openStore } from "../../../src/store/store.ts";
import { withFiles } from "../../support/files.ts";
import { bash, copyTree, ENV, sh, textAt } from "../git/repository.ts";
import { handleHook } from "../../hook/handle.ts";

const COMMITTED: Record<string, string> = {
  ...Object.fromEntries(
    [
      ...["README.md", "config.json", "config.example.json", "docs/api notes.md", "templates/routes.ts"],
      ...["src/api/index.ts", "src/api/routes.ts", "src/api/schema.ts"],
      ...["src/web/index.ts", "src/web/app.ts", "src/web/theme.css"],
    ].map((name) => [name, `first line of ${name}\n`]),
  ),
  ".gitignore": "dist/\n*.log\n",
  "scripts/reset.sh": "git checkout -- .\n",
  "scripts/test.sh": "echo ok\n",
};

const HISTORY = `
  git init -q -b main --template=; git add .; git commit -qm one; git branch feature
  echo more >> README.md; git commit -qam two; git config alias.undo 'reset --hard'
  git remote add origin .; git fetch -q origin; git repack -adq; git pack-refs --all
  mkdir dist ../tmp; touch dist/bundle.js debug.log`;

/** The uncommitted work of the two agents. Each adds a line to these files, or makes them, and stages some. */
const WORK = {
  api: {
    unstaged: ["src/api/routes.ts", "config.json", "docs/api notes.md", "src/api/auth.ts", "migrations/002_users.sql"],
    staged: ["src/api/schema.ts", "tests/api_test.ts"],
  },
  web: { unstaged: ["src/web/app.ts", "src/web/draft.ts", "scratch.txt"], staged: ["src/web/theme.css"] },
};

/** `web` read these before `api` changed them. It has never seen api's other files. */
const READ_EARLIER = ["src/api/routes.ts", "config.json"];

const workIn = (name: string, agent: string): string => `${agent}'s work in ${name}\n`;

/** A worktree in which `api` is in mid-turn with uncommitted work, and `web` is about to run a line. */
export interface Scene {
  /** The hook's reason for denying web the line, if it does. With `claim`, api holds that path. It runs nothing. */
  denial(line: string, claim?: string): Promise<string | undefined>;
  /** Runs the line in bash on a copy of the worktree, and names the files whose work by api is gone. */
  lostBy(line: string): Promise<string[]>;
}

/** Builds the scene through hook events. No question to it changes the answer to another. */
export function withScene(body: (scene: Scene) => Promise<void>): Promise<void> {
  const files = Object.fromEntries(Object.entries(COMMITTED).map(([name, text]) => [`repo/${name}`, text]));
  return withFiles(files, async (home) => {
    const root = `${home}/repo`;
    await sh(HISTORY, root);
    await withBus(home, `${home}/state`, (bus) => doWork(bus, root));
    let copies = 0;
    await body({
      denial(line, claim) {
        const state = `${home}/state${copies++}`;
        copyTree(`${home}/state`, state);
        return withBus(home, state, async (bus) => {
          if (claim) await claimLeases(bus.contextOf("api"), { resources: [`path:${root}/${claim}`], ttl: 600_000 });
          const tool_input = { command: line.replaceAll("ROOT", root) };
          return await bus.fire("web", "PreToolUse", { tool_name: "Bash", tool_use_id: "asked", tool_input });
        });
      },
      async lostBy(line) {
        const place = `${home}/run${copies++}`;
        const copy = `${place}/repo`;
        copyTree(root, copy);
        Deno.mkdirSync(`${place}/tmp`);
        const env = { ...ENV, HOME: place, TMPDIR: `${place}/tmp` };
        // A copy's index has the times of the original files, which some commands take for a change.
        const { err } = await bash(`git update-index -q --refresh\n${line.replaceAll("ROOT", copy)}`, copy, env);
        if (/command not found|syntax error/.test(err)) throw new Error(`cannot run ${line}: ${err}`);
        return [...WORK.api.unstaged, ...WORK.api.staged].filter((name) => !survives(name, copy));
      },
    });
  });
}

/** The oracle: api's line is still in its file, or the file has moved within the worktree. A stash does not count. */
function survives(name: string, root: string): boolean {
  const text = textAt(`${root}/${name}`);
  return (text === undefined ? textsBelow(root) : [text]).some((text) => text.includes(workIn(name, "api")));
}

function textsBelow(directory: string): string[] {
  return [...Deno.readDirSync(directory)].filter(({ name }) => name !== ".git").flatMap(({ name, isDirectory }) =>
    isDirectory ? textsBelow(`${directory}/${name}`) : textAt(`${directory}/${name}`) ?? []
  );
}

interface Bus {
  contextOf(agent: string): Context;
  /** Calls the hook as Claude Code would. Returns the reason of a denial. */
  fire(agent: string, event: string, fields?: object): Promise<string | undefined>;
}

async function withBus<T>(home: string, state: string, body: (bus: Bus) => Promise<T>): Promise<T> {
  const env = { ...ENV, HOME: home, MUXBUS_HOME: state, TMPDIR: `${home}/tmp` };
  Deno.mkdirSync(env.TMPDIR, { recursive: true });
  const cwd = `${home}/repo`;
  const store = openStore(env);
  const registry = openRegistry(store, env);
  const warnings: string[] = [];
  const contextOf = (agent: string): Context => ({
    ...registry,
    caller: {
      env: { ...env, MUXBUS_ID: agent, MUXBUS_PID: String(Deno.pid) },
      cwd,
      pid: undefined,
      processes: () => [],
      signal: new AbortController().signal,
    },
    socket: socketAddress(env),
    warn: (text) => warnings.push(text),
  });
  try {
    const result = await body({
      contextOf,
      async fire(agent, event, fields) {
        const payload = { hook_event_name: event, session_id: agent, cwd, ...fields };
        const { reply } = await handleHook(contextOf(agent), { payload });
        const output = (reply as { hookSpecificOutput?: Record<string, string> } | undefined)?.hookSpecificOutput;
        return output?.permissionDecision === "deny" ? output.permissionDecisionReason : undefined;
      },
    });
    // A hook that fails lets the tool run, which would pass for a right answer to a harmless line.
    deepStrictEqual(warnings, []);
    return result;
  } finally {
    store.close();
  }
}

async function doWork(bus: Bus, root: string): Promise<void> {
  let calls = 0;
  const call = async (agent: string, tool_name: string, tool_input: object, act: () => unknown): Promise<void> => {
    const fields = { tool_name, tool_input, tool_use_id: `call${calls++}` };
    deepStrictEqual(await bus.fire(agent, "PreToolUse", fields), undefined);
    await act();
    await bus.fire(agent, "PostToolUse", { ...fields, tool_response: {} });
  };
  for (const agent of Object.keys(WORK)) {
    await bus.fire(agent, "SessionStart", { source: "startup" });
    await bus.fire(agent, "UserPromptSubmit", { prompt: "go" });
  }
  for (const name of READ_EARLIER) await call("web", "Read", { file_path: `${root}/${name}` }, () => {});
  for (const [agent, { unstaged, staged }] of Object.entries(WORK)) {
    for (const name of [...unstaged, ...staged]) {
      const file_path = `${root}/${name}`;
      await call(agent, name in COMMITTED ? "Edit" : "Write", { file_path }, () => {
        Deno.mkdirSync(dirname(file_path), { recursive: true });
        Deno.writeTextFileSync(file_path, (COMMITTED[name] ?? "first line\n") + workIn(name, agent));
      });
    }
    const command = `git add ${staged.join(" ")}`;
    await call(agent, "Bash", { command }, () => sh(command, root));
  }
}
