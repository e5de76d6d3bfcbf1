// A staged night's work: 25 agents in every state. Their panes show fixed text, and all else is the real thing.
import { HOUR, SECOND } from "../../src/platform/duration.ts";
import type { Stage } from "./stage.ts";

const HERD = `
shop/checkout-dev      claude   blocked Bash: pnpm prisma migrate deploy --schema db/schema.prisma
shop/checkout-tests    codex    blocked Edit: tests/e2e/checkout/payment_declined.spec.ts
api/orders-migrator    claude   blocked Bash: psql staging -f migrations/0042_drop_legacy_orders.sql
docs/api-reference     gemini   blocked Question: Which version of the API should the examples use?
api/billing-dev        codex    crash   port the invoice job to the new queue
api/billing-review     claude   limit   You've hit your session limit
shop/search-dev        opencode limit   The usage limit has been reached
infra/terraform        claude   error   API Error: 500 Internal server error
api/orders-review      claude   done    review the v2 orders endpoint
shop/cart-tests        claude   done    find out why the cart tests are flaky
docs/changelog         claude   done    write the changelog for 4.2
api/orders-dev         codex    working move the orders endpoint to v2, and keep v1 as a thin wrapper until March
shop/checkout-review   claude   working review the address form, with an eye on screen readers and on right-to-left text
shop/cart-dev          claude   working keep the cart when a guest signs in
shop/search-tests      opencode working run the search flow in the browser
shop/i18n-ja           gemini   working translate the checkout pages into Japanese
infra/ci-cache         codex    working cache the pnpm store between jobs
api/auth-dev           claude   working rotate refresh tokens on use
lead                   claude   idle
docs/tutorial          gemini   idle
api/auth-tests         codex    ended
api/webhooks-dev       claude   ended
shop/images-dev        codex    ended
shop/images-tests      opencode ended
infra/dns              claude   ended`;

const ANSWER = `The v2 endpoint is sound, with two things to mend before it ships.

1. GET /v2/orders pages by offset, so an order that is placed between two requests appears twice. Page by id.
2. The total is a float. Keep it in cents, as v1 does.

The 31 tests in api/orders pass.`;

/** Starts the herd from the pane that `here` names. Every id but the lead's begins with `prefix`. */
export async function stageHerd(stage: Stage, here: Record<string, string>, prefix: string): Promise<void> {
  const muxbus = (...args: string[]): Promise<string> => stage.run(["muxbus", ...args], here);
  await muxbus("thread", "new", "shop");
  for (const line of HERD.trim().split("\n")) {
    const [, name = "", kind = "", state = "", message = ""] = /^(\S+) +(\S+) +(\S+) *(.*)/.exec(line)!;
    const id = name === "lead" ? name : prefix + name;
    const screen = state === "blocked" ? dialog(message) : message;
    const pane = await stage.run(
      [
        "tmux",
        "new-window",
        "-dPF",
        "#{pane_id}",
        "-n",
        name.split("/")[0]!,
        "sh",
        "-c",
        'echo "$0"; exec cat',
        screen,
      ],
    );
    const report = { id, agent: kind, pane, message, state };
    if (state === "done") await finishTurn(stage, id, message);
    if (["limit", "error", "crash"].includes(state)) {
      const resets = state === "limit" ? { resets_at: Math.ceil((Date.now() + 2 * HOUR) / HOUR) * HOUR / SECOND } : {};
      await call(stage, { ...report, state: state === "crash" ? "ended" : "done", failure: state, ...resets });
    } else await muxbus("report", ...Object.entries(report).flatMap(([flag, value]) => [`--${flag}`, value]));
  }
  const as = (name: string, ...args: string[]): Promise<string> =>
    stage.run(["muxbus", "thread", ...args], {
      MUXBUS_ID: prefix + name,
      MUXBUS_PID: String(4100 + name.length * 37),
      MUXBUS_THREAD: "shop",
    });
  await as("shop/search-tests", "claim", "browser", "--ttl", "18m", "--why", "search flow");
  await as("api/orders-migrator", "claim", "staging-db", "--ttl", "45m", "--why", "orders migration");
  await as("api/orders-dev", "ask", "May v1 answer 410 for orders older than 2019?");
  await as("infra/ci-cache", "ask", "The cache needs a bucket. May I create one in the ci project?");
  await as(
    "api/orders-dev",
    "event",
    `orders now come from /v2/orders; @${prefix}shop/cart-dev please update the client`,
  );
  await as("shop/cart-dev", "post", "done, the client is on v2");
}

function dialog(message: string): string {
  const [tool, subject] = message.split(": ");
  const options = [" ❯ 1. Yes", "   2. Yes, and don't ask again for this command in this project", "   3. No"];
  const rows = [` ${tool} command`, "", `   ${subject}`, "", " Do you want to proceed?", ...options];
  return ["─".repeat(70), ...rows, "", " tab to amend · esc to cancel"].join("\n");
}

async function finishTurn(stage: Stage, id: string, prompt: string): Promise<void> {
  for (const event of ["UserPromptSubmit", "Stop"]) {
    const input = JSON.stringify({ hook_event_name: event, session_id: id, prompt, last_assistant_message: ANSWER });
    await stage.run(["muxbus", "hook", "--agent", "claude"], { MUXBUS_ID: id }, { input });
  }
}

/** Only the socket takes a failure. */
async function call(stage: Stage, params: object): Promise<void> {
  const socket = await Deno.connect({ transport: "unix", path: `${stage.env.MUXBUS_HOME}/bus.sock` });
  await socket.write(new TextEncoder().encode(`${JSON.stringify({ id: "1", method: "agent.report", params })}\n`));
  await socket.read(new Uint8Array(4096));
  socket.close();
}
