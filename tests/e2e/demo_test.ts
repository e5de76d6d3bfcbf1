import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/lib/project.ts";
import { e2e, isAlive, quote, TARGET, until, writeExecutable } from "../support/e2e.ts";

e2e(
  "the demo shows the README's lost update, turns on a lease and a mention, and leaves nothing behind",
  async (bus) => {
    // A tmux that first notes the demo's directory and processes, at the moment when the demo ends them.
    const [tmux, notes] = [join(bus.bin, "tmux"), join(bus.root, "notes")];
    const real = quote(await Deno.realPath(tmux));
    await Deno.remove(tmux);
    const note = `echo "$HOME"; ${real} list-panes -a -F '#{pid} #{pane_pid}'; cat "$MUXBUS_HOME/bus.sock.pid"`;
    await writeExecutable(
      tmux,
      `#!/bin/sh\nif [ "$1" = kill-server ]; then { ${note}; } > ${quote(notes)}; fi\nexec ${real} "$@"\n`,
    );
    const env = { NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1" };
    const demo = bus.start([Deno.execPath(), "run", "-A", "--no-config", join(ROOT, "scripts/demo.ts")], { env });
    const { code, stdout } = await demo.closed;
    assert.equal(code, 0, String(demo));

    const blur = (text: string) => text.replace(/\d\d:\d\d/g, "TIME");
    const [, excerpt] = /^```text\n(.+?)^```/ms.exec(await Deno.readTextFile(join(ROOT, "README.md")))!;
    assert.ok(blur(stdout).includes(blur(excerpt)), stdout);
    assert.match(stdout, /git reset --hard +DENIED\n/);
    assert.match(stdout, /^\$ cat schema.yml\nprice: decimal\nname: text$/m);

    const log = stdout.slice(stdout.indexOf("$ muxbus thread log"));
    const turns = [...log.matchAll(/ (claim|release) +(ada|bob)\S* +browser/g)].map(([, kind, who]) =>
      `${kind} ${who}`
    );
    const order = turns[0] === "claim ada" ? ["ada", "bob"] : ["bob", "ada"];
    assert.deepEqual(turns, order.flatMap((who) => [`claim ${who}`, `release ${who}`]), stdout);
    assert.match(stdout, /^\[thread .*@bob the signup form has changed/m);
    assert.match(log, /ada.*@bob the signup form has changed\n.*bob.*retested checkout/);

    const [root, ...words] = (await Deno.readTextFile(notes)).trim().split(/\s+/);
    const pids = [...new Set(words.map(Number))];
    assert.equal(pids.length, 5, "the server, three panes and the daemon");
    await until(() => !pids.some(isAlive), () => `the end of ${pids.filter(isAlive)}`);
    assert.match(root, /muxbus-demo-/);
    assert.equal(existsSync(root), false);
  },
  { skip: TARGET !== "binary" && "the demo always runs the binary" },
);
