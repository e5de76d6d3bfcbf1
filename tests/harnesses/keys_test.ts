import assert from "node:assert/strict";
import { parseKey } from "../../src/harnesses/keys.ts";

Deno.test("a key is a listed name or one letter or digit, and other text is refused", () => {
  for (const text of ["3", "y", "N", "shift+left"]) assert.equal(parseKey(text), text);
  for (const text of ["", "10", "ctrl+c", "\r", "é", "--session", "constructor"]) {
    assert.throws(() => parseKey(text), { code: "usage", message: /is not a key/ });
  }
});
