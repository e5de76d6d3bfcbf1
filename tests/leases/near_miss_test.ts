import assert from "node:assert/strict";
import { attemptClaim } from "../../src/leases/acquire.ts";
import type { Claim } from "../../src/leases/grant.ts";
import { LOSSES, readHolds, saveHold } from "../../src/leases/lease_store.ts";
import { nearMiss } from "../../src/leases/near_miss.ts";
import { release } from "../../src/leases/release.ts";
import { overlaps, sameResource } from "../../src/leases/resource.ts";
import { withStore } from "../support/store.ts";

function claim(name: string, ...resources: string[]): Claim {
  const holder = { name, job: "", run: "", pid: "7" };
  return { holder, resources, slots: 1, wraps: false, inside: [], why: "", destination: { id: "global" } };
}

Deno.test("letter case, Unicode form and spacing make no new resource, except in a path", () => {
  const same = [["browser", "Browser"], ["caf\u00e9", "CAFE\u0301"], ["a b", "a \t\u00a0b"], ["ΟΔΟΣ", "οδοσ"], [
    "ẞ",
    "ß",
  ]];
  for (const [a, b] of same) assert.ok(overlaps(a!, b!), `${a} and ${b}`);
  const distinct = [["cafe", "café"], ["a b", "ab"], ["path:/no/a b", "path:/no/a  b"], ["Path:/no/a", "path:/no/a"]];
  for (const [a, b] of distinct) assert.ok(!overlaps(a!, b!), `${a} and ${b}`);
  assert.ok(!sameResource("path:/no/a", "path:/no/A"));
});

Deno.test("a lease is refused, queued for, extended and released under any spelling, and keeps its own", () =>
  withStore(async (store, { env }) => {
    const attempt = (name: string, resource: string) =>
      attemptClaim(store, claim(name, resource), { env, queue: true });
    const [first, again] = [await attempt("ada", "Browser"), await attempt("ada", "browser")];
    assert.ok(first.granted && again.granted);
    assert.deepEqual([again.holds[0]!.resource, again.holds[0]!.token], ["Browser", first.holds[0]!.token]);
    const bob = await attempt("bob", "BROWSER");
    assert.ok(!bob.granted);
    assert.equal((await release(store, claim("ada", "bRowser", "browser"), env)).length, 1);
    assert.ok(!(await attempt("cy", "browser")).granted, "the queue was passed");
    const next = await attemptClaim(store, claim("bob", "BROWSER"), { env, queue: true, entry: bob.entry });
    assert.ok(next.granted && next.holds[0]!.token > first.holds[0]!.token);
  }));

Deno.test("two spellings that an earlier release granted separately both hold, and each is released", () =>
  withStore(async (store, { env, now }) => {
    const first = await attemptClaim(store, claim("ada", "Browser"), { env, queue: false });
    assert.ok(first.granted);
    const { holder } = claim("bob");
    await store.transact((tx) => {
      saveHold(tx, { ...first.holds[0]!, id: tx.next("hold"), resource: "browser" });
      saveHold(tx, { ...first.holds[0]!, id: tx.next("hold"), resource: "BROWSER", holder });
      tx.set(LOSSES, ["GPU", 1], { how: "lapsed", at: now, holder, token: 1 });
    });
    const held = async () => (await store.read((reader) => readHolds(reader, env))).map((hold) => hold.resource);
    await release(store, claim("ada", "browser"), env);
    assert.deepEqual(await held(), ["Browser", "BROWSER"]);
    await release(store, claim("ada", "Browser"), env);
    assert.ok(!(await attemptClaim(store, claim("cy", "browser"), { env, queue: false })).granted);
    await release(store, claim("bob", "browser"), env);
    assert.deepEqual(await held(), []);
    await assert.rejects(release(store, claim("bob", "GPU"), env), /your lease lapsed/);
  }));

Deno.test("a name that was probably meant for files gets a warning, and no other does", () =>
  withStore((_, { dir }) => {
    for (const name of ["src", "tests", "x,y"]) Deno.mkdirSync(`${dir}/${name}`, { recursive: true });
    for (const name of ["src/a.ts", "a,b.csv", "my notes"]) Deno.writeTextFileSync(`${dir}/${name}`, "");
    const meant = (text: string) =>
      nearMiss(text, { cwd: dir, env: { HOME: dir } })?.split(", claim ")[1]?.replaceAll("'", "");
    const warned = {
      "src/a.ts": "path:src/a.ts",
      "~/src/a.ts": "path:~/src/a.ts",
      "my notes": "path:my notes",
      "src/": "path:src/",
      "src/**/*.ts": "path:src/**/*.ts",
      "Path:src": "path:src",
      "PATH : a,b": "path:a path:b",
      "path:a.ts, src/*.{c,h}": "path:a.ts path:src/*.{c,h}",
    };
    for (const [text, expected] of Object.entries(warned)) assert.equal(meant(text), expected, text);
    const fine = [
      "browser",
      "tests",
      "db/staging",
      "a,b",
      "a\0b",
      "x".repeat(400),
      "path:src",
      "path:{a,b}",
      "path:a\\,b",
    ];
    for (const text of [...fine, "path:a,b.csv", "path:x,y/**", "path:[,]"]) assert.equal(meant(text), undefined, text);
    return Promise.resolve();
  }));
