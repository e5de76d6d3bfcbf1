import { setTimeout as sleep } from "node:timers/promises";
import { signalIfAlive } from "../../tests/support/process.ts";
import { until } from "../../tests/support/until.ts";
import type { Dice } from "../torture/dice.ts";
import { watchStoppedDaemon } from "../torture/faults.ts";
import type { Herd, Member } from "./herd.ts";
import type { Person } from "./person.ts";
import { underLock } from "./plan.ts";

/** Kills an agent, lets the person write to it, and resumes it: at times before the daemon can have noticed. */
export async function killAgent(herd: Herd, person: Person, dice: Dice): Promise<void> {
  const victim = await harm(herd, person, dice, "kill");
  if (!victim) return;
  await until(() => !herd.runs(victim), `${victim.agent} to die`);
  if (dice.chance(70)) await Promise.all([person.pester(victim.agent), sleep(dice.between(0, 2500))]);
  if (victim.hasShell) await flushShell(herd, victim);
  await herd.resume();
}

/** Suspends an agent with its hooks as Ctrl-Z does, lets the person write to it, and types `fg`. */
export async function suspendAgent(herd: Herd, person: Person, dice: Dice): Promise<void> {
  const start = Date.now();
  const victim = await harm(herd, person, dice, "suspend");
  if (!victim) return;
  await Promise.all([person.pester(victim.agent), sleep(dice.between(500, 2500))]);
  await flushShell(herd, victim);
  await herd.tmux.type(victim.pane, "fg");
  herd.arena.record({ type: "stop", victim: victim.agent, start, end: Date.now() });
}

/** Kills the tmux server with every agent in it, and resumes the herd on a new one. */
export async function killServer(herd: Herd, dice: Dice): Promise<void> {
  const pid = Number(await herd.tmux.run("display-message", "-p", "#{pid}"));
  await underLock(herd.plan, async () => {
    herd.arena.record({ type: "harm", how: "server", agents: [...herd.members.keys()], at: Date.now() });
    signalIfAlive(pid, "SIGKILL");
    await until(() => ![...herd.members.values()].some((member) => herd.runs(member)), "the herd to die");
  });
  await sleep(dice.between(0, 2500));
  await herd.tmux.restart();
  await herd.resume();
}

/** Kills the daemon, or stops it. Some stops outlast a hook's patience. */
export async function harmDaemon({ arena }: Herd, dice: Dice, how: "kill" | "stop"): Promise<void> {
  const [pid, start] = [arena.sandbox.daemonPid(), Date.now()];
  if (pid === undefined) return;
  signalIfAlive(pid, how === "kill" ? "SIGKILL" : "SIGSTOP");
  if (how === "kill") return arena.record({ type: "kill", victim: "daemon", at: start });
  await watchStoppedDaemon(arena, dice.between(100, 2800));
  if (arena.sandbox.daemonPid() === pid) signalIfAlive(pid, "SIGCONT");
  arena.record({ type: "stop", victim: "daemon", start, end: Date.now() });
}

/** A shell reads, and so writes down, what was typed to it only at the end of the line. */
async function flushShell({ tmux }: Herd, { pane }: Member): Promise<void> {
  await tmux.waitFor(pane, /\n\$[^\n]*$/);
  await tmux.run("send-keys", "-t", pane, "Enter");
}

/**
 * No sender can close the gap between its last look and its paste, so the victim is one that nobody is about to type to.
 * Only a shell can keep a program suspended: tmux continues a pane's first process at once.
 */
function harm(herd: Herd, person: Person, dice: Dice, how: "kill" | "suspend"): Promise<Member | undefined> {
  return underLock(herd.plan, () => {
    herd.catchUp();
    const fit = [...herd.members.values()]
      .filter((member) => (how === "kill" || member.hasShell) && !person.mayBeTypedTo(member) && herd.runs(member));
    if (fit.length === 0) return undefined;
    const victim = dice.pick(fit);
    herd.arena.record({ type: "harm", how, agents: [victim.agent], at: Date.now() });
    if (how === "kill") signalIfAlive(victim.pid, "SIGKILL");
    else signalIfAlive(-victim.pid, "SIGTSTP");
    return victim;
  });
}
