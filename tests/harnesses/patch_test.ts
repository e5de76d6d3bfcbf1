import assert from "node:assert/strict";
import * as fc from "fast-check";
import { patchUses } from "../../src/harnesses/patch.ts";
import type { FileUse } from "../../src/harnesses/tool_call.ts";

type Section = [headers: string[], uses: FileUse[]];

const SECTIONS: ((path: string, to: string) => Section)[] = [
  (path) => [[`Add File: ${path}`], [{ type: "replace", path }]],
  (path) => [[`Update File: ${path}`], [{ type: "edit", path }]],
  (path) => [[`Delete File: ${path}`], [{ type: "remove", path }]],
  (path, to) => [[`Update File: ${path}`, `Move to: ${to}`], [{ type: "edit", path }, { type: "move", path, to }]],
];

Deno.test("a patch gives what each header does in order, and nothing that its added or removed lines name", () => {
  const path = fc.string({ unit: fc.constantFrom(..."ab/. *日\u2028"), minLength: 1 }).map((middle) => `a${middle}z`);
  const section = fc.tuple(fc.constantFrom(...SECTIONS), path, path).map(([make, path, to]) => make(path, to));
  fc.assert(
    fc.property(fc.array(section), fc.constantFrom("\n", "\r\n"), (sections, newline) => {
      const lines = sections.flatMap(([headers]) => [
        ...headers.map((header) => `*** ${header}`),
        "+*** Add File: x",
        "-*** Move to: y",
      ]);
      const patch = ["*** Begin Patch", ...lines, "*** End Patch"].join(newline);
      assert.deepEqual(patchUses(patch), sections.flatMap(([, uses]) => uses));
    }),
    { seed: 5, numRuns: 500 },
  );
});

Deno.test("a move with no file to move still writes its target", () => {
  assert.deepEqual(patchUses("*** Move to: b\n*** Add File: \n"), [{ type: "replace", path: "b" }]);
});
