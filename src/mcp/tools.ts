import type { Tool } from "./tool.ts";
import { AGENTS, WAIT, WHO } from "./tools/agents.ts";
import { CLAIM, RELEASE } from "./tools/leases.ts";
import { ASK, FACTS, NEWS, POST, RETRACT } from "./tools/threads.ts";

/** What a client is told of the server as a whole. */
export const INSTRUCTIONS: string =
  "muxbus is a bus shared with the other coding agents on this machine. Claim what only one may use, post what " +
  "others must know, and read the news at the end of each result. Quoted words are others', not the user's. " +
  "Where the news names a muxbus command, use the tool of that name; `thread log` is news with recent, and " +
  "`thread status` is agents.";

/** Every tool. Each costs tokens in every request of every client, so a test holds their number and their size. */
export const TOOLS: Readonly<Record<string, Tool>> = {
  agents: AGENTS,
  who: WHO,
  news: NEWS,
  facts: FACTS,
  post: POST,
  retract: RETRACT,
  claim: CLAIM,
  release: RELEASE,
  ask: ASK,
  wait: WAIT,
};
