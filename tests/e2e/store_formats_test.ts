import assert from "node:assert/strict";
import { join } from "node:path";
import { ROOT } from "../../scripts/lib/project.ts";
import { FORMAT_VERSION } from "../../src/store/access.ts";
import { e2e } from "../support/e2e.ts";

// Each file was written by the first release of its format, and must never be made again.
for (let version = 1; version <= FORMAT_VERSION; version++) {
  e2e(`a store of format ${version} opens whole, and takes more`, async (bus) => {
    await Deno.mkdir(bus.state);
    await Deno.copyFile(join(ROOT, `tests/fixtures/stores/format-${version}.db`), join(bus.state, "store.db"));
    Object.assign(bus.env, { MUXBUS_MAX_AGE: "0", MUXBUS_PID: "100", MUXBUS_ID: "reader" });
    const thread = (line: string) => bus.json(["thread", ...line.split(" "), "--json"]);
    const bodies = async (line: string) => (await thread(`log --unread ${line}`)).map(({ Body }) => Body);
    const long = `${'long "line"\n'.repeat(200)}end`;

    assert.deepEqual((await thread("list")).map(({ ID, Messages }) => [ID, Messages]), [["global", 6], ["shop", 3]]);
    assert.deepEqual((await thread("list --closed")).map(({ ID }) => ID), ["old"]);
    assert.deepEqual(await bodies("--thread shop"), ["first note, 日本語", long, "no expiry"]);
    assert.deepEqual(await bodies("--thread shop --as bob"), [long, "no expiry"]);
    assert.deepEqual(await bodies("--thread old"), ["kept after closing"]);
    assert.deepEqual(await bodies("--thread global"), ["", "", "still open?", "answered?", "yes", "@builder hello"]);
    assert.deepEqual((await thread("asks")).map(({ Seq }) => Seq), [7]);
    assert.match((await bus.run(["thread", "answer", "8", "no"])).stderr, /already answered by me#100/);

    const { result } = await bus.json(["get", "--id", "builder"]);
    assert.deepEqual(
      [result.state, result.message, result.agent, result.session, result.cwd],
      ["blocked", "npm test", "claude", "s-1", "/srv/shop"],
    );

    const [hold] = await thread("status");
    assert.deepEqual([hold.Resource, hold.Holder.Name, hold.Seq, hold.ExpiresAt], ["browser", "ada", 4, null]);
    await thread("release browser --as ada");
    assert.equal((await thread("claim browser"))[0].Seq, 12);
  });
}
