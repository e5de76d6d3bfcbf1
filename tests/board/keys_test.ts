import assert from "node:assert/strict";
import { decodeKeys, type Key, unfinished } from "../../src/board/keys.ts";

const named = (name: string) => ({ type: "key", name });
const pasted = (text: string) => ({ type: "paste", text });

Deno.test("a marked paste is one piece of text wherever the reads split it", () => {
  const input = "\x1b[200~a q\r\n翻訳\x1b[A\x1b[201~";
  for (let cut = 1; cut < input.length; cut++) {
    const first = decodeKeys(input.slice(0, cut));
    const second = decodeKeys(first.rest + input.slice(cut));
    assert.deepEqual([...first.keys, ...second.keys], [pasted("a q\n翻訳\x1b[A")], `cut at ${cut}`);
  }
});

Deno.test("a paste without its marks is text too, but a held key and quick typing are keys", () => {
  assert.deepEqual(decodeKeys("say a word\rquit\r").keys, [pasted("say a word\nquit\n")]);
  assert.deepEqual(decodeKeys("one line\r").keys, [pasted("one line"), named("enter")]);
  const chars = (keys: Key[]) => keys.map((key) => key.type === "char" && key.char).join("");
  for (const typed of ["jjjjjjjj", "jkp"]) assert.equal(chars(decodeKeys(typed).keys), typed);
});

Deno.test("Alt with a letter is neither Esc nor that letter, and unknown sequences are dropped", () => {
  assert.deepEqual(decodeKeys("\x1ba\x1b[15~\x1b[1;5A\x1bOP\x1b[B"), { keys: [named("down")], rest: "" });
});

Deno.test("what stays incomplete is Esc, the paste so far, or nothing", () => {
  const late = (input: string) => unfinished(decodeKeys(input).rest).keys;
  assert.deepEqual(late("\x1b"), [named("escape")]);
  assert.deepEqual(late("\x1b[200~half"), [pasted("half")]);
  assert.deepEqual(late("\x1b["), []);
});
