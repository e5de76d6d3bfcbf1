// How a plugin calls the hook: over the daemon's socket, else by running `muxbus hook`.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { connect } from "node:net";

const HOOK_MS = 7000;
// How long a daemon that did not answer is passed by.
const PAUSE_MS = 30_000;
let pausedUntil = 0;

// Resolves to the hook's reply to a line of JSON, which is {} after any failure.
// deno-lint-ignore no-unused-vars
async function runHook(input) {
  try {
    const { reply, flags } = Date.now() < pausedUntil ? { flags: [] } : await askDaemon(input);
    return (flags ? JSON.parse(await runCommand(input, flags)) : reply) ?? {};
  } catch {
    return {};
  }
}

// Resolves to the daemon's `reply`, or to the `flags` with which `muxbus hook` must take the event.
function askDaemon(input) {
  const { env } = process;
  const ticket = randomUUID();
  const bus = (env.MUXBUS_HOME || env.BERMUDA_STATE_DIR || "~/.muxbus").replace(/^~(?=\/)/, () => env.HOME);
  return new Promise((resolve) => {
    let [flags, output] = [[], ""];
    const params = {
      format: RELAY.format,
      agent: RELAY.kind,
      ticket,
      sent: Date.now(),
      pid: process.pid,
      cwd: process.cwd(),
      env: Object.fromEntries(RELAY.variables.map((name) => [name, env[name]])),
      input,
    };
    const socket = connect(`${bus}/bus.sock`, () => {
      flags = ["--ticket", ticket];
      socket.write(`${JSON.stringify({ method: "hook", params })}\n`);
    });
    const finish = (outcome) => {
      clearTimeout(timer);
      socket.destroy();
      resolve(outcome);
    };
    const giveUp = () => {
      pausedUntil = Date.now() + PAUSE_MS;
      finish({ flags });
    };
    // In two steps, so that a program which was itself busy reads the reply before it blames the daemon.
    let timer = setTimeout(() => timer = setTimeout(giveUp, RELAY.waitMs / 2), RELAY.waitMs / 2);
    socket.on("error", () => finish({ flags })).on("close", () => finish({ flags }));
    socket.setEncoding("utf8").on("data", (text) => {
      output += text;
      if (!output.endsWith("\n")) return;
      const { outcome, reply } = resultIn(output);
      finish(outcome === "answered" ? { reply } : { flags: outcome === "unfinished" ? flags : [] });
    });
  }).catch(() => ({ flags: [] }));
}

function resultIn(line) {
  try {
    return JSON.parse(line).result ?? {};
  } catch {
    return {};
  }
}

function runCommand(input, flags) {
  return new Promise((resolve) => {
    const child = spawn("muxbus", ["hook", "--agent", RELAY.kind, ...flags], { stdio: ["pipe", "pipe", "ignore"] });
    const timer = setTimeout(() => {
      resolve("");
      child.kill("SIGKILL");
    }, HOOK_MS);
    let output = "";
    const finish = () => {
      clearTimeout(timer);
      resolve(output);
    };
    child.on("error", finish).on("close", finish);
    child.stdout.setEncoding("utf8").on("data", (text) => output += text);
    child.stdin.on("error", () => {}).end(input);
  });
}
