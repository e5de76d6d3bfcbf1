import { Herd } from "./night/herd.ts";
import { night } from "./night/run.ts";
import { judgeNight } from "./torture/checker/night_verdict.ts";
import type { Verdict } from "./torture/checker/verdict.ts";
import { runTrial } from "./torture/command.ts";
import { seatRecipients } from "./torture/talking.ts";

const FEWEST_AGENTS = 4;

await runTrial({
  name: "night",
  numbers: { seconds: 60, agents: 50, burst: 5 },
  judge: judgeNight,
  async prepare(arena, dice, { seconds, agents, burst }): Promise<() => Promise<Verdict>> {
    if (agents < FEWEST_AGENTS) {
      throw new Error(`--agents must be ${FEWEST_AGENTS} or more, for each fault to have a victim`);
    }
    const herd = await Herd.create(arena, agents, dice.between(0, 1e6));
    if (burst === 0) arena.record({ type: "herd only" });
    const recipients = burst > 0 ? await seatRecipients(arena) : [];
    return () => night(herd, dice, { seconds, burst, recipients });
  },
});
