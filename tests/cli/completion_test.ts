import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Cli } from "../../src/cli/cli.ts";
import { ALL_COMMANDS } from "../../src/cli/commands.ts";
import { BASH } from "../../src/cli/completion/bash.ts";
import { splitLine } from "../../src/cli/completion/line.ts";
import { propose } from "../../src/cli/completion/propose.ts";
import type { Group } from "../../src/cli/definition.ts";

const LIVE = {
  thread: ["global", "billing"],
  "closed thread": ["bygone"],
  agent: ["ada", "bob", "a,b"],
  resource: ["browser", "gpu", "path:/shop/src"],
  ask: ["42"],
  state: ["done", "blocked"],
};

async function offered(line: string) {
  const { words, partial } = splitLine(`muxbus ${line}`);
  const lookup = (source) => Promise.resolve((LIVE[source] ?? source).map((value) => ({ value })));
  const proposal = await propose(new Cli("muxbus", {}), words, partial, lookup);
  return "filesAfter" in proposal ? `files ${proposal.filesAfter}` : proposal.map(({ value }) => value).join(" ");
}

Deno.test("every command and every flag is offered", async () => {
  const visit = async ({ routes }: Group, line: string) => {
    assert.equal(await offered(line), Object.keys(routes).join(" "));
    for (const [name, route] of Object.entries(routes)) {
      if (typeof route !== "function") await visit(route, `${line}${name} `);
      else {
        const flags = [...Object.keys((await route()).default.flags), "help"].map((flag) => `--${flag}`);
        assert.equal(await offered(`${line}${name} -`), flags.join(" "));
      }
    }
  };
  await visit(ALL_COMMANDS, "");
});

Deno.test("what is offered depends on where the cursor is", async () => {
  const cases = {
    "thread cl": "claim close",
    "room cl": "claim close",
    "help thread cl": "claim close",
    "--socket /tmp/s thread cl": "claim close",
    "--socket=/tmp/s thread cl": "claim close",
    "--so": "--socket",
    "--socket ": "files ",
    "--socket=/t": "files --socket=",
    "nonsense ": "",
    "thread log --thread ": "global billing",
    "thread log -thread b": "billing",
    "thread log --thr=b": "--thr=billing",
    "thread log --thread by": "bygone",
    "thread log --json --j": "",
    "thread log --nonsense --j": "--json",
    "thread log --since ": "",
    "thread reopen ": "bygone",
    "thread close billing b": "",
    "thread claim --ttl 5m browser ": "gpu path:/shop/src",
    "thread release path:": "path:/shop/src",
    "thread claim path:sr": "files path:",
    "thread answer ": "42",
    "thread answer 41 ": "",
    "thread post -- --j": "",
    "thread with gpu --ttl 1m -- ": "files ",
    "thread with gpu --ttl 1m -- ls --a": "files ",
    "wait --state done,": "done,blocked",
    "wait --id=ada,b": "--id=ada,bob",
    "ack --id=ada,b": "--id=ada,bob",
    "get --id a,": "a,b",
    "spawn --cwd=": "files --cwd=",
    "guard a ": "files ",
    "completions z": "zsh",
  };
  for (const [line, expected] of Object.entries(cases)) assert.equal(await offered(line), expected, line);
});

Deno.test("a line is split without its variables and redirections", () => {
  assert.deepEqual(splitLine(`A=1 muxbus send 2>log --id 'a b' "c\\"d" e\\\nf "g h`), {
    words: ["send", "--id", "a b", 'c"d', "ef"],
    partial: "g h",
    quote: '"',
    redirects: false,
  });
  assert.ok(splitLine("muxbus send < ta").redirects);
  assert.equal(splitLine(String.raw`muxbus 'it\'s`, "fish").partial, "it's");
});

Deno.test("bash reads back any value as it was, whichever quote is open", async () => {
  const text = fc.string({ unit: fc.constantFrom(..."a é'\"\\$`!(){}*~#;&|<>:="), minLength: 1 });
  const samples = await fc.sample(fc.tuple(text, fc.constantFrom("", "'", '"')), { seed: 1, numRuns: 300 });
  const words = samples.map(([value, quote]) => {
    const put = BASH.format({ value }, `muxbus ${quote}`);
    return quote + put + (put.endsWith(quote) ? "" : quote);
  });
  const { stdout } = new Deno.Command("bash", { args: ["-c", `printf '%s\\n' ${words.join(" ")}`] }).outputSync();
  assert.deepEqual(new TextDecoder().decode(stdout).split("\n").slice(0, -1), samples.map(([value]) => value));
});
