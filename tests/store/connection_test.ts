import assert from "node:assert/strict";
import { run } from "../../scripts/lib/run.ts";
import { encodeMessage } from "../../src/store/shared/protobuf.ts";
import { SharedDatabase } from "../../src/store/shared/shared_database.ts";
import { e2e } from "../support/e2e.ts";

type Answer = (path: string) => Response | undefined;

const greeting = (fields = {}) =>
  Response.json({
    ...{ version: 3, databaseId: "d", token: "session", endpoints: [{ url: "v2", consistency: "strong" }] },
    ...{ expiresAt: "2999-01-01T00:00:00Z", ...fields },
  });
const noRows = (isStrong: number) => new Response(encodeMessage([1, new Uint8Array()], [4, isStrong]));
const redirect = (status: number, location: string) => new Response(null, { status, headers: { location } });

/** A mock of a KV Connect server with no rows. It logs each request's path and token. */
function mock(answer: Answer = () => undefined, tls?: { cert: string; key: string }) {
  const log: string[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {}, ...tls }, async (request) => {
    await request.arrayBuffer();
    const path = new URL(request.url).pathname;
    log.push(`${request.method} ${path} ${request.headers.get("authorization")?.replace("Bearer ", "")}`);
    return answer(path) ?? (path.endsWith("/snapshot_read") ? noRows(1) : greeting());
  });
  const url = `${tls ? "https" : "http"}://127.0.0.1:${server.addr.port}`;
  return { url, log, database: new SharedDatabase(url, "secret"), [Symbol.asyncDispose]: () => server.shutdown() };
}

Deno.test("the handshake follows redirects, and the endpoint is relative to where they end", async () => {
  await using server = mock((path) => ({ "/": redirect(308, "/old"), "/old": redirect(302, "new/") })[path]);
  assert.equal(await server.database.get(["a"]), undefined);
  assert.deepEqual(server.log, [
    "POST / secret",
    "POST /old secret",
    "POST /new/ secret",
    "POST /new/v2/snapshot_read session",
  ]);
});

Deno.test("a redirect to another host gets no token, and a loop of them ends", async () => {
  await using other = mock();
  await using moved = mock(() => redirect(308, other.url.replace("127.0.0.1", "localhost")));
  await assert.rejects(moved.database.open(), { code: "bad_store", message: /redirects to another host/ });
  assert.deepEqual(other.log, []);
  await using loop = mock(() => redirect(307, "/"));
  await assert.rejects(loop.database.open(), { code: "bad_store", message: /over 5 redirects/ });
});

Deno.test("a version that was not offered is refused", async () => {
  await using server = mock(() => greeting({ version: 4 }));
  await assert.rejects(server.database.open(), { code: "bad_store", message: /another version/ });
});

Deno.test("a session is kept until it expires, and no longer", async () => {
  const greetings = [greeting({ token: "old", expiresAt: "2020-01-01T00:00:00Z" })];
  await using server = mock(() => greetings.shift());
  await server.database.open();
  for (const key of ["a", "b"]) await server.database.get([key]);
  assert.deepEqual(server.log.map((line) => line.split(" ")[2]), ["secret", "secret", "session", "session"]);
});

Deno.test("a read from a replica is not believed, and the endpoint is asked for again", async () => {
  const reads = [noRows(0)];
  await using server = mock((path) => path === "/" ? undefined : reads.shift());
  await assert.rejects(server.database.get(["a"]), /may be out of date/);
  await server.database.get(["a"]);
  assert.deepEqual(server.log.map((line) => line.split(" ")[2]), ["secret", "session", "secret", "session"]);
});

e2e("a store on loopback is reached past any proxy", async (bus) => {
  await using server = mock();
  await using proxy = mock();
  const proxies = { http_proxy: proxy.url, HTTP_PROXY: proxy.url, all_proxy: proxy.url, ALL_PROXY: proxy.url };
  await bus.ok(["thread", "status"], { env: { ...proxies, MUXBUS_STORE: server.url, MUXBUS_STORE_TOKEN: "secret" } });
  assert.deepEqual([server.log[0], proxy.log], ["POST / secret", []]);
});

e2e("a private authority's certificate is refused with the two ways to trust it, and both work", async (bus) => {
  const openssl = (line: string) => run("openssl", line.split(" "), { cwd: bus.cwd });
  const newKey = "req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1";
  await openssl(`${newKey} -subj /CN=ca -keyout ca.key -out ca.pem`);
  await openssl(
    `${newKey} -subj /CN=store -keyout key -out cert -CA ca.pem -CAkey ca.key ` +
      "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
  );
  const [cert = "", key = ""] = ["cert", "key"].map((name) => Deno.readTextFileSync(`${bus.cwd}/${name}`));
  await using server = mock(undefined, { cert, key });
  Object.assign(bus.env, { MUXBUS_STORE: server.url, MUXBUS_STORE_TOKEN: "secret" });
  assert.match((await bus.run(["thread", "status"])).stderr, /certificate.*DENO_TLS_CA_STORE=system.*DENO_CERT/);
  const authority = `${bus.cwd}/ca.pem`;
  await bus.ok(["thread", "status"], { env: { DENO_TLS_CA_STORE: "system", SSL_CERT_FILE: authority } });
  await bus.ok(["thread", "status"], { env: { DENO_CERT: authority } });
});
