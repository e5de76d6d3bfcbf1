import { FileClaims } from "./file_claims.ts";
import { entriesOf, type Finding } from "./history.ts";
import { type Limit, type Night, Tally } from "./night.ts";
import type { Call, Effect } from "./night_history.ts";

/** Finds a line that another agent's call took out of a file, or that has vanished, and a write to a claimed file. */
export function checkEdits(night: Night): Finding {
  const tally = new Tally(["lines written", "calls that could have lost a line"]);
  const claims = new FileClaims(night);
  /** The lines that the files hold, each with the effect that wrote it. */
  const lines = new Map<string, Effect>();
  for (const effect of entriesOf(night.history, "effect")) {
    const call = night.calls.get(effect.call)!;
    if (call.action === "replace" || call.action === "discard") tally.judged["calls that could have lost a line"]++;
    const holder = (call.action === "edit" || call.action === "replace") && claims.holderAgainst(call);
    if (holder) tally.fault(`${call.id} wrote ${call.file}, which ${holder} had claimed`, unjudged(night, call));
    for (const { file, added, removed } of effect.changes) {
      for (const mark of removed) {
        const origin = lines.get(`${mark} in ${file}`);
        lines.delete(`${mark} in ${file}`);
        if (!origin || origin.agent === effect.agent) continue;
        const detail = `${call.id} (${call.command}) took ${origin.agent}'s ${mark} out of ${file}`;
        tally.fault(detail, limitOn(night, call, origin));
      }
      for (const mark of added) lines.set(`${mark} in ${file}`, effect);
      tally.judged["lines written"] += added.length;
    }
  }
  const { files } = entriesOf(night.history, "morning").at(-1) ?? {};
  const left = new Set(
    Object.entries(files ?? {}).flatMap(([file, marks]) => marks.map((mark) => `${mark} in ${file}`)),
  );
  for (const line of files ? lines.keys() : []) {
    if (!left.has(line)) tally.fault(`${line} is gone, and no call took it`);
  }
  return tally;
}

function limitOn(night: Night, call: Call, origin: Effect): Limit | undefined {
  if (origin.at >= call.start) return "sameMoment";
  if (isStillShared(night, call, origin)) return "sharedWrite";
  if (isSecondTry(night, call, origin)) return "secondTry";
  const recorder = night.hookAt(origin.call, "PostToolUse");
  return recorder && night.doubtAbout(recorder) === "gaveUp" ? "gaveUp" : unjudged(night, call);
}

function unjudged(night: Night, { id }: Call): Limit | undefined {
  const hook = night.hookAt(id, "PreToolUse");
  return hook && night.doubtAbout(hook) ? "gaveUp" : undefined;
}

/** Whether the call that wrote a line had not ended when `call` was judged, and overlapped a write by that call's agent. */
function isStillShared(night: Night, call: Call, origin: Effect): boolean {
  const { id, file } = night.calls.get(origin.call)!;
  const endOf = (id: string): number => night.hookAt(id, "PostToolUse")?.end ?? Infinity;
  return endOf(id) >= call.start &&
    night.calls.values().some((own) =>
      own.agent === call.agent && own.file === file && (own.action === "edit" || own.action === "replace") &&
      own.denial === undefined && own.start < call.start && endOf(own.id) >= origin.at && endOf(own.id) < Infinity
    );
}

/** Whether the agent was told, with the line already there, that the command would pass the next time. */
function isSecondTry(night: Night, call: Call, origin: Effect): boolean {
  return night.calls.values().some(({ agent, command, denial, end }) =>
    agent === call.agent && command === call.command && end > night.calls.get(origin.call)!.end && end <= call.start &&
    denial?.includes("run the same command again")
  );
}
