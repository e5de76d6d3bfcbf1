import assert from "node:assert/strict";
import { join } from "node:path";
import type { Sandbox } from "../support/e2e.ts";
import { eachAgent, type Step } from "./rig.ts";
import { Agent } from "./rig/agent.ts";
import { claude } from "./rig/drivers/claude.ts";
import { codex } from "./rig/drivers/codex.ts";
import { Member } from "./rig/member.ts";
import { need, playChapters } from "./rig/play.ts";
import { delegate } from "./rig/subagents.ts";

const BUGGY = "one\nbug\n";
const FIXED = "one\nfix\n";
const FILES = ["alone", "tool", "shell", "claimed", "stashed", "stale", "partial", "delegated"];
const PAUSE: Step = { shell: "true" };

const pathOf = (name: string) => `src/${name}.txt`;
const contentOf = ({ bus }: Member, name: string) => Deno.readTextFileSync(join(bus.cwd, pathOf(name)));
const read = (name: string): Step => ({ read: pathOf(name) });
const fix = (name: string): Step[] => [read(name), { edit: { path: pathOf(name), from: "bug", to: "fix" } }];

async function git({ cwd, env }: Sandbox, ...args: string[]): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command("git", { args, cwd, env, clearEnv: true }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}

async function makeRepository(bus: Sandbox): Promise<void> {
  await Deno.mkdir(join(bus.cwd, "src"));
  for (const name of FILES) await Deno.writeTextFile(join(bus.cwd, pathOf(name)), BUGGY);
  await Deno.writeTextFile(join(bus.cwd, "format.sh"), "sed -i 's/ *$//' src/*.txt\n");
  await git(bus, "init", "-q");
  await git(bus, "config", "user.name", "Tester");
  await git(bus, "config", "user.email", "tester@example.com");
  await git(bus, "add", ".");
  await git(bus, "commit", "-qm", "Begin");
}

async function start(member: Member): Promise<void> {
  const { args, env } = member.agent.driver.unattended;
  await member.join(args, env);
  await member.greet();
}

/** How often the model has been told that `api` changed a file that it read. */
function notices({ agent }: Member, name: string): number {
  const notice = new RegExp(`${pathOf(name)}, which you read at \\d\\d:\\d\\d, was changed by api`, "g");
  return agent.model.requests.at(-1)!.text.match(notice)?.length ?? 0;
}

/** Has `ada` take `step` in mid-turn, chosen before `meanwhile` ran, and returns what the tool answered. */
async function afterReading(ada: Member, name: string, meanwhile: () => Promise<unknown>, step: Step): Promise<string> {
  const { model } = ada.agent;
  model.script(read(name));
  const thinking = model.hold(step);
  await ada.muxbus("send", "--id", ada.id, `work on ${name}`);
  await thinking.reached();
  await meanwhile();
  thinking.release();
  await ada.reaches("done");
  await ada.agent.idle();
  return ada.toolAnswers().at(-1)!;
}

/** `ada` writes over a fix that it has not seen, is refused with `refusal`, and succeeds once it has read the fix. */
async function overwrite(ada: Member, api: Member, name: string, write: (content: string) => Step, refusal: RegExp) {
  const answer = await afterReading(ada, name, () => api.turn("fix it", ...fix(name)), write(`${BUGGY}more\n`));
  assert.equal(contentOf(ada, name), FIXED);
  assert.match(answer, refusal);
  if (write("").write) need(ada.agent, "a tool that overwrites");
  await ada.turn("read it and try again", read(name), write(`${FIXED}more\n`));
  assert.equal(contentOf(ada, name), `${FIXED}more\n`);
}

const whoAndWhen = (name: string) => new RegExp(`muxbus: (?=.*${pathOf(name)})(?=.*\\bapi\\b)(?=.*\\d\\d:\\d\\d)`);

/** Reads, edits, formats and commits, and hears not a word. */
async function workAlone(ada: Member): Promise<void> {
  const words = () => ["muxbus", "which you read"].map((word) => ada.timesHeard(word));
  const before = words();
  const path = pathOf("alone");
  await ada.turn(
    "work alone",
    read("alone"),
    { edit: { path, from: "bug", to: "fix  " } },
    { shell: "sh format.sh" },
    { shell: `echo more >> ${path} && git stash -q && git stash pop -q` },
    { shell: "git add -A && git commit -qm Fix" },
    PAUSE,
  );
  assert.equal(await git(ada.bus, "show", `HEAD:${path}`), `${FIXED}more\n`);
  assert.deepEqual(words(), before);
}

const CHAPTERS: Record<string, (ada: Member, api: Member) => Promise<void>> = {
  async "its file tool cannot replace a fix that it has not read"(ada, api) {
    // Claude Code refuses by itself, before any hook.
    const refusal = ada.agent.name === "claude" ? /modified since read/ : whoAndWhen("tool");
    await overwrite(ada, api, "tool", (content) => ({ write: { path: pathOf("tool"), content } }), refusal);
  },

  async "nor can its shell"(ada, api) {
    const write = (content: string) => ({ shell: `cat > ${pathOf("shell")} <<'EOF'\n${content}EOF` });
    await overwrite(ada, api, "shell", write, whoAndWhen("shell"));
  },

  async "sed -i does not get through a claim"(ada, api) {
    await api.turn("claim it", { shell: `muxbus thread claim path:${pathOf("claimed")} --ttl 10m` });
    const [sed, patch] = [
      "sed -i s/bug/mine/ claimed.txt",
      "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: claimed.txt\n@@\n-bug\n+mine\n*** End Patch\nEOF",
    ];
    const call = ada.agent.driver.tools.shellIn?.(ada.agent.name === "qwen" ? join(ada.bus.cwd, "src") : "src", sed);
    const steps: Step[] = [
      { shell: `sed -i s/bug/mine/ ${pathOf("claimed")}` },
      ...call ? [{ call }] : [],
      ...ada.agent.name === "codex" ? [{ shell: `cd src && ${patch}` }] : [],
    ];
    await ada.turn("edit theirs", ...steps);
    await api.turn("release it", { shell: `muxbus thread release path:${pathOf("claimed")}` });
    assert.equal(contentOf(ada, "claimed"), BUGGY);
    for (const answer of ada.toolAnswers().slice(-steps.length)) {
      assert.match(answer, /muxbus: .*src\/claimed\.txt is held by api/);
    }
    // The release wakes it, and that turn would take the next chapter's script.
    await ada.agent.model.heard(`${pathOf("claimed")} is free now`);
    await ada.reaches("done");
    await ada.agent.idle();
  },

  async "git stash and reset do not take away another's edits"(ada, api) {
    api.agent.model.script(...fix("stashed"));
    const working = api.agent.model.hold();
    await api.muxbus("send", "--id", api.id, "fix it and think on");
    await working.reached();
    const wipe = { shell: "git stash && git reset --hard" };
    await ada.turn("start afresh", wipe, wipe);
    working.release();
    await api.reaches("done");
    assert.equal(contentOf(ada, "stashed"), FIXED);
    assert.equal(await git(ada.bus, "stash", "list"), "");
    for (const answer of ada.toolAnswers().slice(-2)) {
      assert.match(answer, /muxbus: (?=[^]*src\/stashed\.txt)(?=[^]*\bapi\b)/);
    }
  },

  async "its next request says that what it read has changed, and no later one repeats that"(ada, api) {
    await afterReading(ada, "stale", () => api.turn("fix it", ...fix("stale")), PAUSE);
    assert.equal(notices(ada, "stale"), 1);
    await ada.turn("go on", PAUSE, PAUSE);
    assert.equal(notices(ada, "stale"), 1);
  },

  async "a partial edit passes, with the notice"(ada, api) {
    // Qwen Code would carry out a bare `sed -i` itself, as an edit, and refuse it.
    const edit = { shell: `cd . && sed -i s/one/two/ ${pathOf("partial")}` };
    await afterReading(ada, "partial", () => api.turn("fix it", ...fix("partial")), edit);
    assert.equal(contentOf(ada, "partial"), "two\nfix\n");
    assert.equal(notices(ada, "partial"), 1);
  },

  async "its subagent's work counts as its own"(ada, api) {
    need(ada.agent, "subagents");
    await api.turn("read it", read("delegated"));
    ada.agent.model.script(...[...fix("delegated"), { say: "Fixed." }].map((step) => ({ ...step, task: "fixing" })));
    await ada.turn("hand it over", delegate(ada.agent, "fixing", { background: false }));
    assert.equal(contentOf(ada, "delegated"), FIXED);
    await api.turn("go on");
    assert.match(api.agent.model.requests.at(-1)!.text, /delegated\.txt, which you read at [\d:]+, was changed by ada/);
  },
};

eachAgent("after setup alone, it shares a checkout with another make and no work is lost", async (agent, bus) => {
  const other = new Agent(agent.name === "claude" ? codex : claude, bus, agent.tmux);
  try {
    await other.seed();
    await makeRepository(bus);
    const [ada, api] = [new Member("ada", agent, bus), new Member("api", other, bus)];
    await ada.muxbus("setup");
    await start(ada);
    await workAlone(ada);
    await start(api);
    await playChapters(CHAPTERS, ada, api);
  } finally {
    await other.dispose();
  }
});

eachAgent("a notice before a tool leaves the tool's approval to the person", async (agent, bus) => {
  const ada = new Member("ada", agent, bus);
  await makeRepository(bus);
  await ada.muxbus("setup");
  await ada.join();
  await ada.greet();
  await ada.turn("read it", read("stale"));
  const thinking = agent.model.hold({ shell: `sed -i s/one/two/ ${pathOf("stale")}`, escalate: true });
  await ada.muxbus("send", "--id", ada.id, "edit it");
  await thinking.reached();
  await Deno.writeTextFile(join(bus.cwd, pathOf("stale")), FIXED);
  thinking.release();

  await ada.reaches("blocked");
  assert.equal(contentOf(ada, "stale"), FIXED);
  await ada.approve();
  await ada.reaches("done");
  assert.equal(contentOf(ada, "stale"), "two\nfix\n");
  assert.equal(ada.timesHeard("src/stale.txt, which you read at"), 1);
}, { needs: "context before a tool" });
