import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { recallNames } from "../../src/platform/machine/name.ts";
import { withFiles } from "../support/files.ts";

const namesOf = (dir: string, hostName: string, quickKey: string, ...lasting: string[]) =>
  recallNames(dir, { hostName, quickKey, lastingKeys: () => lasting }).names;

Deno.test("a machine keeps its first name through a rename, a reboot and a change of its devices", () =>
  withFiles({}, (dir) => {
    assert.deepEqual(namesOf(dir, "home", "boot 1", "wifi", "dock"), ["home"]);
    assert.deepEqual(namesOf(dir, "cafe", "boot 1", "wifi"), ["home", "cafe"]);
    assert.deepEqual(namesOf(dir, "train", "boot 2", "phone", "wifi"), ["home", "cafe", "train"]);
    assert.deepEqual(namesOf(dir, "cafe", "boot 2"), ["home", "cafe", "train"]);
  }));

Deno.test("machines that share a state directory stay apart, also those with no lasting key", () =>
  withFiles({}, (dir) => {
    for (let round = 0; round < 2; round++) {
      assert.deepEqual(namesOf(dir, "north", "boot 1", "card 1"), ["north"]);
      assert.deepEqual(namesOf(dir, "south", "boot 2", "card 2"), ["south"]);
      assert.deepEqual(namesOf(dir, "box", "boot 1, a container"), ["box"]);
    }
  }));

Deno.test("asking for the name makes no state directory", () =>
  withFiles({}, (dir) => {
    assert.deepEqual(namesOf(`${dir}/state`, "home", "boot 1"), ["home"]);
    assert.ok(!existsSync(`${dir}/state`));
  }));
