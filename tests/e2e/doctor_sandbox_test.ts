import assert from "node:assert/strict";
import { e2e } from "../support/e2e.ts";
import { serve } from "../support/socket.ts";
import { Findings } from "./doctor_rig.ts";

const CONNECT = { x86_64: 42, aarch64: 203 }[Deno.build.arch];

// Runs a command under a seccomp filter that answers connect() with EPERM, as Codex's sandbox does.
const NO_CONNECT = `
import ctypes, os, struct, sys
LOAD, IF_EQUAL, RETURN, EPERM, ALLOW = 0x20, 0x15, 0x06, 0x50001, 0x7FFF0000
steps = [(LOAD, 0, 0, 0), (IF_EQUAL, 0, 1, ${CONNECT}), (RETURN, 0, 0, EPERM), (RETURN, 0, 0, ALLOW)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
NO_NEW_PRIVS, SET_SECCOMP, FILTER = 38, 22, 2
prctl = ctypes.CDLL(None).prctl
assert prctl(NO_NEW_PRIVS, 1, 0, 0, 0) == 0
assert prctl(SET_SECCOMP, FILTER, struct.pack("HP", len(steps), ctypes.addressof(code)), 0, 0) == 0
os.execvp(sys.argv[1], sys.argv[1:])
`;

e2e("where connections fail with EPERM, the sandbox is named and nothing is said to be absent", async (bus) => {
  const tmux = await bus.tmux();
  const env = await tmux.envOf(tmux.pane);
  await serve(bus);
  const run = (...args: string[]) => bus.start(["python3", "-c", NO_CONNECT, "muxbus", ...args], { env }).closed;
  const elsewhere = ["--socket", `${bus.root}/other.sock`];
  for (
    const args of [["ping"], ["peek", "--id", tmux.pane], [...elsewhere, "list"], [...elsewhere, "serve", "--stop"]]
  ) {
    const { code, stderr } = await run(...args);
    assert.match(stderr, /a sandbox forbids/);
    assert.equal(code, 1);
  }
  assert.equal((await run("--socket", bus.socket, "list")).code, 0);
  new Findings(await run("doctor", "--json"))
    .has("daemon", /^fail: a sandbox forbids/).has("tmux", /^fail: a sandbox forbids.* => run `muxbus setup`/)
    .has("sandbox", /^fail: cannot use a Unix socket/);
}, { skip: Deno.build.os !== "linux" && "seccomp is Linux's" });
