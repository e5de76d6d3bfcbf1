import assert from "node:assert/strict";
import { foldName, mentionedNames } from "../../src/mentions/parse.ts";
import { resolveMentions } from "../../src/mentions/resolve.ts";

/** Which of `agents`, who all work in the directory `shop`, a text reaches. */
function reached(text: string, agents: string[]): string[] {
  const candidates = agents.map((name) => ({
    recipient: { address: name, name },
    names: [foldName(name)],
    nicknames: ["shop"],
    inWorkspace: true,
  }));
  return resolveMentions(mentionedNames(text), candidates, { name: "pat" }, true).recipients.map(({ name }) => name);
}

Deno.test("a name in any script is reached in either Unicode form and any letter case", () => {
  const names = [
    "josé",
    "Zoë/dev",
    "việt",
    "Straße",
    "İpek",
    "Οδός",
    "Маша",
    "علی‌رضا",
    "प्रिया",
    "田中",
    "민수",
    "dev田中",
  ];
  const decoys = ["jos", "jose", "zo", "vi", "stra", "علی", "田", "dev"];
  const forms = (name: string) => [name.normalize("NFC"), name.normalize("NFD")];
  for (const name of names) {
    for (const written of [name, name.toUpperCase(), name.toLowerCase()].flatMap(forms)) {
      for (const stored of forms(name)) assert.deepEqual(reached(`ask @${written}.`, [...decoys, stored]), [stored]);
    }
    // The name's own agent is gone, and `dev` may be followed by a sentence in another script.
    assert.deepEqual(reached(`@${name}`, decoys), name === "dev田中" ? ["dev"] : [], name);
  }
});

Deno.test("a name is told from a sentence that goes on in another script", () => {
  const agents = ["bob", "josé", "jos", "Маша", "shop/dev"];
  const cases: [string, string[]][] = [
    ["请@bob看一下", ["bob"]],
    ["@bobさん、@josé님", ["bob", "josé"]],
    ["@bob-у", ["bob"]],
    ["@bob⚠️", ["bob"]],
    ["@Маша请看", ["Маша"]],
    ["@shop/dev请看", ["shop/dev"]],
    ["@shop/测试", []],
    ["@shop请看", agents],
    ["@all请看", agents],
    ["@allé", []],
    ["việ@bob", []],
  ];
  for (const [text, expected] of cases) assert.deepEqual(reached(text, agents), expected, text);
});

Deno.test("a project's wildcard reaches the names below it, and never a directory or a longer project", () => {
  const agents = ["shop", "shop/dev", "Shop/api/db", "shopping/dev", "田中/dev"];
  for (const text of ["@shop/*", "ask @SHOP/*, now", "**@shop/***", "@shop/*: stop", "@shop/*请看"]) {
    assert.deepEqual(reached(text, agents), ["shop/dev", "Shop/api/db"], text);
  }
  assert.deepEqual(reached("@shop/api/* and @田中/*", agents), ["Shop/api/db", "田中/dev"]);
  assert.deepEqual(reached("@shop/*", ["ada", "shop"]), []);
  assert.deepEqual(reached("@all/* @/* @*", agents), []);
});
