import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { quote } from "../../tests/support/process.ts";
import { until } from "../../tests/support/until.ts";
import type { Arena } from "./arena.ts";
import type { Rest } from "./checker/history.ts";
import type { Dice } from "./dice.ts";

const MARK = /\bmark\d+\b/g;
const TURN = ["UserPromptSubmit", "PostToolUse", "PostToolUse", "Stop"];
const DRAIN_MS = 30_000;

/** Somebody to mention. */
export interface Recipient {
  name: string;
  hooked: boolean;
  /** The variables of its pane, and the file to which the pane's program copies what it reads. */
  pane?: { env: Record<string, string>; file: string };
}

/** Registers an agent that has only hooks, one that has only a pane, and one for which the two race. */
export async function seatRecipients(arena: Arena): Promise<Recipient[]> {
  const { sandbox } = arena;
  const tmux = await sandbox.tmux();
  const openPane = async (name: string): Promise<Recipient["pane"]> => {
    const file = join(sandbox.root, `${name}.typed`);
    const pane = await tmux.newWindow(`exec cat > ${quote(file)}`);
    const program = (): Promise<string> => tmux.run("display-message", "-p", "-t", pane, "#{pane_current_command}");
    await until(async () => await program() === "cat", `the program of ${name}`);
    const env = await tmux.envOf(pane);
    await sandbox.ok(["report", "--state", "idle", "--agent", "cat"], { env: { ...env, MUXBUS_ID: name } });
    return { env, file };
  };
  const recipients = [
    { name: "hooked", hooked: true },
    { name: "typed", hooked: false, pane: await openPane("typed") },
    { name: "both", hooked: true, pane: await openPane("both") },
  ];
  for (const recipient of recipients) if (recipient.hooked) await callHook(arena, recipient, "SessionStart");
  return recipients;
}

/** Posts a message that mentions `to`. */
export async function postOnce(arena: Arena, dice: Dice, to: Recipient[] = []): Promise<void> {
  const mark = arena.unique("mark");
  const names = to.map(({ name }) => name);
  const body = [...names.map((name) => `@${name}`), mark, "x".repeat(dice.between(1, 40))].join(" ");
  const client = arena.start(["thread", "post", "--as", "poster", "--json", body]);
  const { end } = await client.ended;
  // One that is killed while it delivers has acknowledged its message already.
  const seq = client.stdout.endsWith("}\n") ? JSON.parse(client.stdout).Seq : undefined;
  arena.record({ type: "post", mark, body, to: names, start: client.start, end, seq });
}

/** Mentions one or two of the recipients. */
export function mentionOnce(arena: Arena, dice: Dice, recipients: Recipient[]): Promise<void> {
  return postOnce(arena, dice, [...new Set([dice.pick(recipients), dice.pick(recipients)])]);
}

/** Plays one turn of an agent's hooks, and rests for a moment. */
export async function playTurn(arena: Arena, dice: Dice, recipient: Recipient): Promise<void> {
  for (const event of TURN) {
    await callHook(arena, recipient, event);
    await sleep(dice.between(0, 150));
  }
  await sleep(dice.between(0, 800));
}

/** Gives every mention that waits its chance to arrive, and records what the panes and the outbox then hold. */
export async function drainMentions(arena: Arena, dice: Dice, recipients: Recipient[]): Promise<void> {
  // This starts a daemon, and takes along what a killed poster left behind.
  await postOnce(arena, dice, recipients);
  let outbox: Rest["outbox"];
  const deadline = Date.now() + DRAIN_MS;
  do {
    for (const recipient of recipients) if (recipient.hooked) await callHook(arena, recipient, "UserPromptSubmit");
    outbox = (await readOutbox(arena)).filter(({ to }) => recipients.some(({ name }) => name === to));
  } while (outbox.some(({ state }) => state === "queued") && Date.now() < deadline);
  const typed: Rest["typed"] = {};
  for (const { name, pane } of recipients) if (pane) typed[name] = (await readPane(arena, pane)).match(MARK) ?? [];
  arena.record({ type: "rest", typed, outbox });
}

/** The mentions that have not been delivered. */
export async function readOutbox({ sandbox }: Arena): Promise<Rest["outbox"]> {
  const rows = await sandbox.json<{ Seq: number; To: string; State: string }[]>(["thread", "outbox", "--json"]);
  return rows.map(({ Seq, To, State }) => ({ seq: Seq, to: To, state: State }));
}

/** All that was typed into a pane. A last line of our own shows that its program has caught up. */
async function readPane(arena: Arena, { env, file }: NonNullable<Recipient["pane"]>): Promise<string> {
  const last = arena.unique("end");
  await arena.sandbox.start(["tmux", "send-keys", "-t", env.TMUX_PANE!, ` ${last}`, "Enter"], { env }).closed;
  await until(() => Deno.readTextFileSync(file).includes(last), `${last} in ${file}`);
  return Deno.readTextFileSync(file);
}

async function callHook(arena: Arena, { name, pane }: Recipient, event: string): Promise<void> {
  const client = arena.start(["hook"], { ...pane?.env, MUXBUS_ID: name, MUXBUS_DEBUG: "1" });
  await client.finishInput(JSON.stringify({ hook_event_name: event, session_id: name }));
  const { code, end, killedAt } = await client.ended;
  const { start, stdout, stderr } = client;
  const [prompt, repeats] = [event === "UserPromptSubmit", stdout.includes("muxbus repeats")];
  const bringsNews = prompt || event === "PostToolUse";
  const complete = bringsNews && code === 0 && stderr === "" && !stdout.includes("Left out");
  const marks = stdout.match(MARK) ?? [];
  const killed = killedAt !== undefined;
  arena.record({ type: "hook", agent: name, start, end, killed, complete, prompt, repeats, marks });
}
