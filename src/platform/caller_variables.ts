// muxbus's own variables that say who a caller is and what it is in the middle of, with their names in the tools that
// muxbus replaces. Each list is in order of precedence.

/** These name an agent. */
export const NAME_VARIABLES: readonly string[] = [
  "MUXBUS_ID",
  "MUXBUS_THREAD_AGENT",
  "BERMUDA_THREAD_AGENT",
  "BERMUDA_ROOM_AGENT",
  "HERDLET_ID",
];

/** These name a job, and outrank an agent's name. */
export const JOB_VARIABLES: readonly string[] = ["MUXBUS_JOB_ID", "BERMUDA_JOB_ID"];

/** These tell one holder from another of the same name. */
export const PID_VARIABLES: readonly string[] = ["MUXBUS_PID", "BERMUDA_PID"];

/** These name the thread to use. */
export const THREAD_VARIABLES: readonly string[] = ["MUXBUS_THREAD", "BERMUDA_THREAD"];

/** A new agent that inherited one of these would pass for another holder, whatever name it was given. */
export const HOLDER_VARIABLES: readonly string[] = [...JOB_VARIABLES, ...PID_VARIABLES, "MUXBUS_LEASE_INSIDE"];

/** Every variable that belongs to one caller, so that a process which works for everybody must not inherit it. */
export const CALLER_VARIABLES: readonly string[] = [
  ...NAME_VARIABLES,
  ...THREAD_VARIABLES,
  ...HOLDER_VARIABLES,
  "MUXBUS_SESSION",
  "MUXBUS_LAUNCH",
  "MUXBUS_RUN_ID",
  "MUXBUS_RUN_DIR",
  "BERMUDA_RUN_DIR",
  "MUXBUS_LEASE_TOKEN",
  "MUXBUS_LEASE_SLOT",
];
