import assert from "node:assert/strict";
import { readIdList } from "../../../src/agents/registry/id_list.ts";

Deno.test("a list of ids loses its blanks, its empty parts and its repeats", () => {
  assert.deepEqual(readIdList(" a, b,,a ", ["a", "x,y"]), { ids: ["a", "b"], hidden: [] });
});

Deno.test("the longest registered id that stands in a list stays whole", () => {
  assert.deepEqual(readIdList("a,b,c,d", ["a,b", "a,b,c"]).ids, ["a,b,c", "d"]);
  assert.deepEqual(readIdList("xa,b", ["a,b"]).ids, ["xa", "b"]);
  assert.deepEqual(readIdList(" ", [" "]).ids, [" "]);
});

Deno.test("a list that names registered agents keeps meaning them", () => {
  assert.deepEqual(readIdList("a,b", ["a,b", "b"]), { ids: ["a", "b"], hidden: ["a,b"] });
});
