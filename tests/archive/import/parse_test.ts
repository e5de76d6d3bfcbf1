import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseArchive } from "../../../src/archive/import/parse.ts";
import { bermudaLog, source, spooled } from "../rig.ts";

const NOW = Date.UTC(2026, 0, 15, 12);
const AT = "2026-01-15T11:00:00.000Z";
const BY = { name: "ada", job: "", run: "", pid: "1" };
const HERDLET = JSON.stringify({ agents: { constructor: { state: "idle", pane: "%1", updated: 1768474800.125 } } });

function exportOf(...records: object[]): string {
  return [
    { type: "muxbus-export", version: 1, lastSeq: 50 },
    { type: "thread", id: "x", about: "", createdAt: AT },
    ...records,
    { type: "end", records: records.length + 1 },
  ].map((record) => `${JSON.stringify(record)}\n`).join("");
}

const message = (seq: number, rest = {}) => ({
  type: "message",
  seq,
  thread: "x",
  at: AT,
  kind: "note",
  by: BY,
  body: "b",
  ...rest,
});
const hold = (token: number) => ({
  type: "hold",
  resource: "db",
  holder: BY,
  why: "",
  thread: "x",
  token,
  slot: 1,
  slots: 1,
  since: AT,
  claimedAt: AT,
  ttl: 0,
});

function parsed(data: string | Uint8Array, step?: number) {
  return spooled((spool) => {
    const { source: from, contents } = parseArchive(source(data, step), "f", spool, NOW);
    const messages = [...contents.sections.values()].flatMap((section) => [...contents.messages(section)]);
    return { from, messages, state: contents.state };
  });
}

Deno.test("the format is told by the content", async () => {
  assert.deepEqual(await parsed("null\n"), { from: "bermuda", messages: [], state: [] });
  const herdlet = await parsed(HERDLET);
  assert.deepEqual([herdlet.from, herdlet.state[0].id, herdlet.state[0].updated], [
    "herdlet",
    "constructor",
    1768474800125,
  ]);
});

Deno.test("a time is read with its offset", async () => {
  for (const CreatedAt of ["2026-01-15T21:00:00+09:00", "2026-01-15 12:00:00Z", "2026-01-15T07:00:00-0500"]) {
    assert.equal((await parsed(bermudaLog([[1, NOW, "b", { CreatedAt }]]))).messages[0].at, NOW);
  }
});

Deno.test("a bad file is refused with its line and the cause", async () => {
  const cases: [string | Uint8Array, RegExp][] = [
    ["\n", /line 1: the file is empty/],
    ['{"a":1}', /line 1: it is not a muxbus export/],
    ["[".repeat(100_000), /line 1: it is not valid JSON/],
    [new Uint8Array([0x5b, 0x0a, 0xff]), /line 2: it is not UTF-8/],
    [exportOf().replace('"version":1', '"version":2'), /line 1: .*newer muxbus/],
    [exportOf(message(1)).replace(/.*\n$/, ""), /line 3: the export is cut short/],
    [exportOf(message(1), message(2)).replace(/.*"seq":2.*\n/, ""), /line 4: the end line counts 3/],
    [exportOf(message(1), message(1)), /line 4: seq 1 appears twice/],
    [exportOf(message(2), message(1)), /line 4: .*older than the one before/],
    [exportOf(message(51)), /line 3: seq 51 is above/],
    [exportOf(message(1, { thread: "y" })), /line 3: .*does not follow/],
    [exportOf(message(1, { body: "é".repeat(16_385) })), /line 3: body is over the limit of 32768 bytes/],
    [exportOf(message(1, { at: "2025-02-30T00:00:00Z" })), /line 3: at is not a time/],
    [exportOf(message(1, { at: "2027-01-01T00:00:00Z" })), /line 3: .*in the future/],
    [exportOf(message(1, { by: {} })), /line 3: by.name is missing/],
    [exportOf(hold(1), hold(2)), /line 4: db is held twice/],
    [bermudaLog([[1, NOW, "a"], [2, NOW, "b", { Kind: "shout" }]]), /line 20: 1.Kind is "shout"/],
    [bermudaLog([[1, NOW, "a"]]).replace('"note",', '"note"'), /line 6: it is not valid JSON/],
    ['{"agents": {\n"a": {\n"updated": "now"}}}', /line 3: updated is "now", but must be number/],
  ];
  for (const [data, expected] of cases) await assert.rejects(parsed(data), { code: "bad_file", message: expected });
});

Deno.test("any text survives a BOM, CRLF, blank lines and arriving in pieces", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.string({ unit: "binary" }), { maxLength: 4 }), fc.nat(40), async (texts, step) => {
      const files = [
        exportOf(...texts.map((body, n) => message(n + 1, { body }))),
        bermudaLog(texts.map((body, n) => [n + 1, NOW, body])),
      ];
      for (const file of files) {
        const { messages } = await parsed(`\ufeff\r\n${file.replaceAll("\n", "\r\n \r\n")}`, step + 1);
        assert.deepEqual(messages.map(({ body }) => body), texts);
      }
    }),
    { seed: 6, numRuns: 40 },
  );
});

Deno.test("a damaged file is read or refused with one of its lines, and nothing else happens", async () => {
  const files = [exportOf(message(1), message(2), hold(1)), bermudaLog([[1, NOW, "a"], [2, NOW, "b"]]), HERDLET];
  const patch = fc.oneof(fc.string({ maxLength: 3 }), fc.json({ maxDepth: 1 }), fc.constant("\n"));
  let refused = 0;
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...files), fc.nat(), fc.nat(20), patch, async (file, seed, cut, text) => {
      const at = seed % file.length;
      const damaged = file.slice(0, at) + text + file.slice(at + cut);
      await parsed(damaged).catch(({ code, details }) => {
        assert.equal(code, "bad_file");
        assert.ok(details.line >= 1 && details.line <= damaged.split("\n").length);
        refused++;
      });
    }),
    { seed: 6, numRuns: 400 },
  );
  assert.ok(refused > 200);
});
