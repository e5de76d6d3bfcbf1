import assert from "node:assert/strict";
import { currentPane } from "../../src/panes/current_pane.ts";
import { snapshots } from "../../src/panes/snapshots.ts";
import { e2e, isAlive, until, writeExecutable } from "../support/e2e.ts";

const PANES = {
  tmux: (root: string) => ({ TMUX: `${root}/none,1,0`, TMUX_PANE: "%0" }),
  herdr: (root: string) => ({ HERDR_SOCKET_PATH: `${root}/none`, HERDR_PANE_ID: "w1:p1" }),
};

for (const [program, variables] of Object.entries(PANES)) {
  e2e(`an abort ends a question to a ${program} that hangs, and kills its client`, async (bus) => {
    await writeExecutable(`${bus.cwd}/${program}`, `#!/bin/sh\necho $$ > ${bus.root}/pid\nexec sleep 600\n`);
    const env = { ...bus.env, ...variables(bus.root), PATH: `${bus.cwd}:${bus.env.PATH}` };
    const [pane, cancel] = [currentPane(env)!, new AbortController()];
    const asking = snapshots([pane], env, cancel.signal);
    const client = await until(() => Number(Deno.readTextFileSync(`${bus.root}/pid`)), "the client");
    cancel.abort(new Error("called off"));
    assert.deepEqual((await asking).pane(pane), { status: "unknown", reason: "called off" });
    await until(() => !isAlive(client), "the client's end");
  });
}
