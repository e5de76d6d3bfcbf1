import assert from "node:assert/strict";
import { placeFor, type Tile } from "../../src/panes/tiling.ts";

const tile = (id: string, columns: number, rows: number): Tile => ({ id, columns, rows });
const among = (own: Tile[] | undefined, windows: Record<string, Tile[]> = {}) => ({
  own,
  named: (name: string) => windows[name],
});

Deno.test("a new pane takes half of the largest pane whose halves are both usable", () => {
  const cases: [Tile[], object][] = [
    [[tile("a", 200, 50)], { pane: "a", direction: "right" }],
    [[tile("a", 99, 50), tile("b", 100, 50)], { pane: "b", direction: "down" }],
    [[tile("a", 150, 90)], { pane: "a", direction: "down" }],
    [[tile("strip", 900, 19), tile("b", 70, 41)], { pane: "b", direction: "down" }],
    [[tile("a", 141, 20)], { pane: "a", direction: "right" }],
    [[tile("a", 140, 40)], { window: "workers" }],
  ];
  for (const [own, place] of cases) assert.deepEqual(placeFor(undefined, among(own)), place);
});

Deno.test("a full window overflows into the first of its name that has room or is missing", () => {
  const [full, roomy] = [[tile("full", 80, 24)], [tile("roomy", 80, 48)]];
  assert.deepEqual(placeFor("shop", among(roomy)), { window: "shop" });
  assert.deepEqual(placeFor("shop", among(roomy, { "shop": full, "shop-2": full })), { window: "shop-3" });
  assert.deepEqual(placeFor("shop", among(full, { "shop": full, "shop-2": roomy })), {
    pane: "roomy",
    direction: "down",
  });
  assert.deepEqual(placeFor(undefined, among(full, { workers: full })), { window: "workers-2" });
  assert.deepEqual(placeFor(undefined, among(undefined)), { window: undefined });
});
