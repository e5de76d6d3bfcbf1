import * as v from "valibot";
import { MAX_NAME } from "../../platform/limits.ts";
import { answerHook } from "../relay/answer.ts";
import type { Method } from "./method.ts";

const PARAMS = v.object({
  format: v.string(),
  agent: v.string(),
  ticket: v.pipe(v.string(), v.nonEmpty(), v.maxBytes(MAX_NAME)),
  sent: v.number(),
  pid: v.pipe(v.number(), v.safeInteger()),
  cwd: v.string(),
  env: v.record(v.string(), v.string()),
  input: v.string(),
});

/** Answers the hook of a coding agent's plugin. What it cannot read may be another release's, and is declined. */
export const hook: Method = {
  async call(daemon, params): ReturnType<Method["call"]> {
    const { success, output } = v.safeParse(PARAMS, params);
    const answer = success
      ? await answerHook(daemon, { ...output, inProgram: true })
      : { outcome: "declined", reason: "its parameters are not understood" };
    return { result: { type: "hook", ...answer } };
  },
};
