import assert from "node:assert/strict";
import { isProgram } from "../../src/agents/identity/origin.ts";
import { treeOf } from "../../src/platform/process/process_tree.ts";
import {
  allProcesses,
  commandLineOf,
  environmentHas,
  probeEnvironments,
  probeProcess,
  processRef,
  tryProcessInfo,
} from "../../src/platform/process/processes.ts";
import { macos } from "../../src/platform/system/macos.ts";
import type { MacKernel } from "../../src/platform/system/macos_kernel.ts";
import { until } from "../support/until.ts";
import { type Fields, kinfoProc, procArgs, standInKernel } from "./kernel.ts";
import { onMacos } from "./on_macos.ts";

const env = { MUXBUS_HOST: "mac" };
const isMac = Deno.build.os === "darwin";
const ZSH = { seconds: 1796115907, state: 2, pid: 501, name: "zsh", parent: 500, group: 501 };

function kernelWith(...processes: Partial<Fields>[]): MacKernel {
  const all = [{ pid: Deno.pid }, ...processes].map((each) => ({ ...ZSH, terminal: -1, foreground: 0, ...each }));
  const bytes = (some: Fields[]) => new Uint8Array(some.flatMap((each) => [...kinfoProc(each)]));
  return {
    ...standInKernel(),
    sysctl: ([, , filter, pid]) => bytes(filter === 0 ? all : all.filter((each) => each.pid === pid)),
    getsid: (pid) => all.some((each) => each.pid === pid) ? 499 : -1,
  };
}

Deno.test("a kernel record gives a process's facts, with the start time in the words of ps", () => {
  const kernel = kernelWith({ state: 4, terminal: 0x10000003, foreground: 777 });
  assert.deepEqual(macos(kernel).processInfo(501), {
    ...{ pid: 501, parent: 500, group: 501, session: 499, terminal: "268435459", foreground: 777 },
    ...{ stopped: true, command: "zsh", started: "Tue Dec 1 09:05:07 2026" },
  });
  const { terminal, foreground, session } = macos({ ...kernelWith({}), getsid: () => 1 }).processInfo(501)!;
  assert.deepEqual([terminal, foreground, session], [undefined, undefined, undefined]);
});

Deno.test("a list has neither zombies nor the kernel, and launchers are known by their bare names", () => {
  const names = ["gtimeout", "muxbus", "login", "Code Helper (Plugin)"].map((name, at) => ({ name, pid: 10 + at }));
  const listed = macos(kernelWith({ pid: 0, name: "kernel_task" }, { state: 5, name: "node" }, ...names))
    .allProcesses();
  assert.deepEqual(listed.filter(isProgram).map(({ command }) => command), ["Code Helper (Plu"]);
});

Deno.test("arguments keep their blanks, and are told from the variables", () => {
  const start = procArgs(4, "/Users/a b/bin/claude", "claude\0--system-prompt\0be brief, é\0\0HOME=/Users/a b\0\0");
  const kernel = standInKernel();
  const system = macos({ ...kernel, sysctl: (name) => name[1] === 49 ? start : kernel.sysctl(name) });
  assert.deepEqual(system.commandLine(501), ["claude", "--system-prompt", "be brief, é", ""]);
  assert.match(system.environment(501), /^HOME=\/Users\/a b\0/);
});

Deno.test("only a kernel that answers in full proves a death", async () => {
  const ref = { pid: 501, started: "Tue Dec 1 09:05:07 2026", space: "mac darwin" };
  const answering = (sysctl: () => Uint8Array) => ({ ...kernelWith(), sysctl });
  const cases: [string, MacKernel, string][] = [
    ["running", kernelWith({}), "alive"],
    ["gone", kernelWith(), "dead"],
    ["a zombie", kernelWith({ state: 5 }), "dead"],
    ["its pid is used again", kernelWith({ seconds: 1796115908 }), "dead"],
    ["refused", answering(() => assert.fail("EPERM")), "unknown"],
    ["no process is shown", answering(() => new Uint8Array()), "unknown"],
    ["this process is not shown", { ...kernelWith(), getsid: () => 499 }, "unknown"],
    ["a record of another size", answering(() => new Uint8Array(640)), "unknown"],
    ["a record of another layout", answering(() => new Uint8Array(648)), "unknown"],
  ];
  for (const [name, kernel, liveness] of cases) {
    await onMacos(() => assert.equal(probeProcess(ref, env), liveness, name), kernel);
  }
  await onMacos(() => assert.equal(probeEnvironments("no process has this"), "unknown"), kernelWith());
});

// On a Mac these ask its own kernel.
async function withShell(body: (pid: number) => unknown): Promise<void> {
  const args = ["-c", "exec 3<&0; cat <&3 & wait", "two words"];
  const shell = new Deno.Command("sh", { args, stdin: "piped" }).spawn();
  try {
    await body(shell.pid);
  } finally {
    await shell.stdin.close();
    await shell.status;
  }
}

const withKernel = (body: () => Promise<void>) => () => isMac ? body() : onMacos(body);

Deno.test(
  "each answer is of the present: a process is seen as soon as it starts, and dead as soon as it ends",
  withKernel(async () => {
    assert.ok(allProcesses().some(({ pid }) => pid === Deno.pid));
    assert.ok(environmentHas(Deno.pid, "PATH="));
    let ref = processRef(Deno.pid, env)!;
    await withShell(async (pid) => {
      ref = processRef(pid, env)!;
      assert.equal(probeProcess(ref, env), "alive");
      await until(() => treeOf([pid], env).length === 2, "the shell's child");
      assert.equal(commandLineOf(pid)?.at(-1), "two words");
    });
    assert.equal(probeProcess(ref, env), "dead");
  }),
);

Deno.test(
  "a sandbox that refuses the list still shows a command's children",
  { ignore: isMac },
  () =>
    onMacos(() =>
      withShell(async (pid) => {
        assert.deepEqual(allProcesses(), []);
        await until(() => treeOf([pid], env).length === 2, "the shell's child");
      }), standInKernel({ sandboxed: true })),
);

Deno.test(`the kernel's record agrees with ps${isMac ? "" : " (skipped: it needs a Mac)"}`, { ignore: !isMac }, () => {
  const args = ["-o", "ppid=,pgid=,lstart=,ucomm=", "-p", String(Deno.pid)];
  const { stdout } = new Deno.Command("/bin/ps", { args, env: { LC_ALL: "C", TZ: "UTC" } }).outputSync();
  const { parent, group, started, command } = tryProcessInfo(Deno.pid)!;
  assert.equal(`${parent} ${group} ${started} ${command}`, new TextDecoder().decode(stdout).trim().replace(/ +/g, " "));
});
