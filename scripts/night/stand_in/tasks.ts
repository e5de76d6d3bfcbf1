// What a stand-in does in a turn. Like a real agent it heeds a denial, and is careless in every other way.
import { agentName, fileNames } from "../plan.ts";
import type { Self } from "./self.ts";
import type { Tools } from "./tools.ts";

/** The work of one turn, and how that turn ends. */
export interface Task {
  work(self: Self, tools: Tools): Promise<unknown>;
  ending?: "draft" | "limit" | "error";
}

const CLAIM_TTL = "10s";

/** Each agent goes round this list from a place of its own, so that even a short night has some of each. */
export const TASKS: Task[] = [
  { work: (_, tools) => tools.git("other", "git status --short", { asks: true }) },
  { work: stateFact, ending: "draft" },
  { work: claim },
  { work: edit, ending: "limit" },
  { work: rewrite },
  { work: stateFact, ending: "error" },
  { work: discard },
  { work: rewrite },
  { work: mention },
  { work: commit },
  { work: edit },
  { work: (self, tools) => tools.thread("release", `path:${someFile(self)}`) },
  { work: discard },
  { work: (self, tools) => tools.thread("retract", someKey(self), "--json") },
  { work: mention },
  { work: commit },
  { work: rewrite },
];

/** Neighbours share files, so that a large herd collides as often as a small one. */
function someFile({ plan, number, dice }: Self): string {
  const files = fileNames(plan);
  return files[(Math.floor(number / 2) + dice.between(0, 1)) % files.length]!;
}

function someKey({ plan, dice }: Self): string {
  return `key${dice.between(0, Math.floor(plan.agents / 12))}`;
}

async function claim(self: Self, tools: Tools): Promise<void> {
  const file = someFile(self);
  if (await tools.thread("claim", `path:${file}`, "--ttl", CLAIM_TTL)) await tools.edit(file);
}

async function edit(self: Self, tools: Tools): Promise<void> {
  await tools.edit(someFile(self));
  await tools.read(someFile(self));
}

async function rewrite(self: Self, tools: Tools): Promise<void> {
  const remembered = [...tools.known.keys()];
  const file = remembered.length > 0 ? self.dice.pick(remembered) : someFile(self);
  if (remembered.length > 0 && await tools.replace(file)) return;
  await tools.read(file);
  await tools.replace(file);
}

function discard(self: Self, tools: Tools): Promise<boolean> {
  const file = someFile(self);
  return self.dice.chance(60)
    ? tools.git("discard", self.dice.pick([`git restore ${file}`, `git checkout -- ${file}`]), { file })
    : tools.git("discard", self.dice.pick(["git reset --hard", "git stash"]));
}

async function commit(self: Self, tools: Tools): Promise<void> {
  if (self.dice.chance(30) && await tools.git("sweep", "git commit -qam work")) return;
  await tools.git("other", `git commit -qm work -- ${someFile(self)}`);
}

function stateFact(self: Self, tools: Tools): Promise<boolean> {
  const ttl = self.dice.chance(30) ? ["--ttl", "5s"] : [];
  return tools.thread("event", "--key", someKey(self), ...ttl, "--json", self.unique("fact"));
}

/** Nobody mentions those who mention it, because muxbus slows two agents that keep answering each other. */
function mention(self: Self, tools: Tools): Promise<boolean> {
  const { plan, number, dice } = self;
  const to = agentName(plan, number + dice.between(1, Math.floor((plan.agents - 1) / 2)));
  return tools.thread("post", "--json", `@${to} ${self.unique("word")}`);
}
