import { until as untilWithin } from "../../support/until.ts";

/** How long a real program gets for any one step. Beside three others on two cores, its start can take half a minute. */
export const STEP_MS = 120_000;

/** The arguments that give a muxbus wait as long. */
export const TIMEOUT = ["--timeout", String(STEP_MS / 1000)];

/** Polls until `condition` gives something truthy, for as long as a step may take. */
export const until: typeof untilWithin = (condition, what, { deadlineMs = STEP_MS } = {}) =>
  untilWithin(condition, what, { deadlineMs });
