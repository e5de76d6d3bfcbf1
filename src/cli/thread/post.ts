import { postingCommand } from "./posting.ts";

export default postingCommand("note", {
  brief: "Leave a note for whoever works here next",
  details: "Each @name in it is also delivered to that agent, and @all to everybody in the workspace.",
  examples: ["muxbus thread post 'the fixtures need Postgres 16'", "git log -1 --format=%s | muxbus thread post -"],
});
