import assert from "node:assert/strict";
import * as fc from "fast-check";
import { type Checkout, inCheckout, type Member, type Said } from "./checkout.ts";

type Action = (agent: Member, file: string, folder: string) => Promise<Said>;

let count = 0;

// What an agent does in a folder of its own. `format.sh` rewrites the folder that it is given.
const IN_OWN_FILES: Action[] = [
  (agent, file) => agent.read(file),
  (agent, file) => agent.edit(file, `edit ${count++}`),
  (agent, file) => agent.write(file, `whole ${count++}\n`),
  (agent, file) => agent.sh(`touch ${file}; nl -ba ${file} | sed -n 1,20p`),
  (agent, file) => agent.sh(`cat > ${file} <<'END'\nrm -rf . ${count++}\nEND`),
  (agent, file) => agent.sh(`touch ${file}; sed -i 's/$/ ${count++}/' ${file}`),
  (agent, file) => agent.sh(`echo ${count++} > ${file}.tmp && mv ${file}.tmp ${file}`),
  (agent, file) => agent.sh(`rm -f ${file}`),
  (agent, _, folder) => agent.sh(`bash format.sh ${folder}`),
  (agent, _, folder) => agent.sh(`bash format.sh ${folder} > ${folder}/out.log; tail ${folder}/out.log`),
  (agent, _, folder) => agent.sh(`cd ${folder} && rm -rf dist && mkdir dist && echo x > dist/x && cat dist/x`),
  (agent, _, folder) => agent.sh(`git add ${folder} && git commit -q --allow-empty -m work -- ${folder}`),
  (agent, _, folder) => agent.sh(`git checkout -q -- ${folder}; git clean -fdq ${folder}`),
  (agent) => agent.sh("git status -s; git diff; cat src/a.ts"),
  async (agent) => ({ ...await agent.stop(), ...await agent.prompt() }),
];

const ALONE: Action[] = [
  ...IN_OWN_FILES,
  (agent) => agent.sh("git add -A && git commit -q --allow-empty -m all"),
  (agent) => agent.sh("git stash -uq; git stash pop -q; true"),
  (agent) => agent.sh("git reset -q --hard && git clean -fdq"),
  (agent) => agent.sh(`git checkout -qb topic${count++}`),
  (agent) => agent.sh("git checkout -qf main"),
];

async function replay(repo: Checkout, names: string[], actions: Action[], length: number): Promise<void> {
  repo.put("format.sh", `for f in "$1"/*.ts; do [ -f "$f" ] && echo "// $RANDOM" >> "$f"; done; true`);
  for (const name of names) repo.put(`${name}/keep`, "");
  await repo.person("git add -A && git commit -qm folders");
  const agents: Member[] = [];
  for (const name of names) agents.push(await repo.agent(name));
  const step = fc.tuple(fc.constantFrom(...agents), fc.constantFrom(...actions), fc.nat(3));
  const session = await fc.sample(step, { seed: 7, numRuns: length, unbiased: true });
  for (const [index, [agent, action, file]] of session.entries()) {
    const said = await action(agent, `${agent.name}/${file}.ts`, agent.name);
    assert.deepEqual(said, {}, `step ${index}, ${agent.name}: ${action}\n${JSON.stringify(said)}`);
  }
}

inCheckout("a long session of one agent gives no denial and no context", (repo) => replay(repo, ["solo"], ALONE, 250));

inCheckout("nor do agents in separate files", (repo) => replay(repo, ["web", "api", "docs"], IN_OWN_FILES, 250));

inCheckout("nor does a command that an agent has left writing in the background", async (repo) => {
  const web = await repo.agent("web");
  await web.sh("echo started > server.txt &\nwait");
  await web.sh("tail server.txt");
  await repo.person("echo request >> server.txt");
  assert.equal(await web.hears(), undefined);
});
