import { postingCommand } from "./posting.ts";

export default postingCommand("event", {
  brief: "Record a change that makes what others know stale",
  examples: ["muxbus thread event 'renamed the users table to accounts'"],
});
