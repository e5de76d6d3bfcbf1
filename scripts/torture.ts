import { judge, type Verdict } from "./torture/checker/verdict.ts";
import { runTrial } from "./torture/command.ts";
import { torture } from "./torture/run.ts";
import { seatRecipients } from "./torture/talking.ts";

await runTrial({
  name: "torture",
  numbers: { seconds: 60 },
  judge,
  async prepare(arena, dice, { seconds }): Promise<() => Promise<Verdict>> {
    const recipients = await seatRecipients(arena);
    return () => torture(arena, dice, recipients, seconds);
  },
});
