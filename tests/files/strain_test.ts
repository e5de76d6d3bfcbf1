import assert from "node:assert/strict";
import { inCheckout } from "./checkout.ts";

// A hook catches up only for so long, and the clock stands still so that a busy machine has time enough.
const START = Date.now();

inCheckout("a change to more files than one commit holds is one notice, at the next hook", async (repo) => {
  const web = await repo.agent("web");
  for (let n = 100; n < 700; n++) repo.put(`m/${n}`, "old");
  for (let tens = 10; tens < 70; tens += 5) await web.sh(`cat m/{${tens}..${tens + 4}}?`);
  await repo.person("sed -i s/old/new/ m/*");
  assert.match(await web.hears() ?? "", /^muxbus: 600 files that you read were changed: [^\n]+ more$/);
  assert.deepEqual(await web.prompt(), {});
}, () => START);

for (const line of ["sed -i s/old/new/ m/*", "rm -r m"]) {
  inCheckout(`\`${line}\` on more files than one call records is still its agent's own`, async (repo) => {
    const [web, api] = [await repo.agent("web"), await repo.agent("api")];
    for (let n = 100; n < 350; n++) repo.put(`m/${n}`, "old");
    await web.read("m/349");
    for (let tens = 10; tens < 35; tens += 5) await api.sh(`cat m/{${tens}..${tens + 4}}?`);
    assert.deepEqual([await api.sh(line), await api.prompt()], [{}, {}]);
    if (line.startsWith("sed")) assert.match((await web.write("m/349", "lost")).denial ?? "", /while api ran/);
  });
}
