import { postingCommand } from "./posting.ts";

export default postingCommand("note", {
  brief: "Leave a note for whoever works here next",
  examples: ["muxbus thread post 'the fixtures need Postgres 16'", "git log -1 --format=%s | muxbus thread post -"],
});
