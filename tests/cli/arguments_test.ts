import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseFlags, sortArguments } from "../../src/cli/arguments.ts";
import { defineCommand } from "../../src/cli/definition.ts";
import { durationFlag, integerFlag, required, switchFlag, textFlag, withDefault } from "../../src/cli/flags.ts";
import { TEXT_WORDS } from "../../src/cli/text_input.ts";

const command = defineCommand({
  brief: "",
  examples: ["muxbus try it"],
  flags: { why: textFlag("TEXT", ""), wait: durationFlag(""), json: switchFlag("") },
  words: TEXT_WORDS,
  run() {},
});

Deno.test("flags in any spelling and place give the same values and words", () => {
  const awkward = fc.constantFrom(
    "",
    " ",
    "-",
    "-x",
    "-h",
    "--x=y",
    "a=b",
    "a\nb",
    "-a\nb",
    "--why=a\nb",
    "a\r",
    "\u2028",
  );
  const value = fc.oneof(awkward, fc.string({ unit: "grapheme" })).filter((text) => text !== "--");
  const spell = (
    text: string,
  ) => [["--why", text], ["-why", text], ["--wh", text], [`--why=${text}`], [`-why=${text}`]];
  const part = fc.oneof(
    fc.tuple(value, fc.nat(4)).map(([why, spelling]) => ({ args: spell(why)[spelling]!, why })),
    fc.constantFrom("--json", "-json", "--j", "--json=true").map((arg) => ({ args: [arg], json: true })),
    fc.constantFrom("word", "-", "-5", "", "a b", "-v is broken").map((word) => ({ args: [word], word })),
  ) as fc.Arbitrary<{ args: string[]; why?: string; json?: boolean; word?: string }>;
  const tail = fc.array(fc.oneof(awkward, fc.constantFrom("--", "--json")), { minLength: 1 });
  const property = fc.property(fc.array(part), tail, (parts, tail) => {
    const sorted = sortArguments([...parts.flatMap(({ args }) => args), "--", ...tail], command);
    assert.deepEqual([sorted.fault, sorted.help], [undefined, false]);
    assert.deepEqual(sorted.words, [...parts.flatMap(({ word }) => word ?? []), ...tail]);
    const { why, json } = parseFlags(command, sorted.flags);
    assert.equal(why, parts.findLast((part) => part.why !== undefined)?.why);
    assert.equal(json, parts.some((part) => part.json));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

Deno.test("each mistake in a command line is named", () => {
  const fault = (...args: string[]) => sortArguments(args, command).fault!;
  assert.equal(fault("x", "--w", "1").message, "--w could be --why or --wait");
  assert.equal(fault("x", "--jsno").hint, "did you mean --json?");
  assert.match(fault("-v").hint!, /put -- before/);
  assert.equal(fault("x", "--why").message, "--why needs a value");
  assert.equal(fault("x", "--why", "--json").message, "--why needs a value");
  assert.equal(fault().message, "TEXT is missing");
});

Deno.test("what follows -- belongs to the program, flags included", () => {
  const sorted = sortArguments(["db", "--", "ls", "--help", "--"], { ...command, runsProgram: true });
  assert.deepEqual([sorted.words, sorted.program, sorted.help], [["db"], ["ls", "--help", "--"], false]);
});

Deno.test("values are parsed, defaulted and required", () => {
  const flags = { id: required(textFlag("ID", "")), lines: withDefault(integerFlag("", 1), "60") };
  const parse = (texts: object) => parseFlags({ ...command, flags }, new Map(Object.entries(texts)));
  assert.deepEqual(parse({ id: "a" }), { id: "a", lines: 60 });
  assert.throws(() => parse({}), { code: "usage", message: "--id is required" });
  assert.throws(() => parse({ id: "a", lines: "1.5" }), { message: '--lines: "1.5" is not a whole number' });
  assert.throws(() => parse({ id: "a", lines: "0" }), { message: '--lines: "0" is less than 1' });
});

Deno.test("a switch takes the usual words for on and off, and no others", () => {
  const json = (text: string) => parseFlags(command, new Map([["json", text]])).json;
  for (const text of ["true", "T", "yes", "y", "ON", "1", ""]) assert.equal(json(text), true, text);
  for (const text of ["false", "F", "no", "n", "OFF", "0"]) assert.equal(json(text), false, text);
  assert.equal(parseFlags(command, new Map()).json, false);
  assert.throws(() => json("maybe"), { code: "usage", message: '--json: "maybe" is neither true nor false' });
});
