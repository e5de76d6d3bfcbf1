import { entriesOf, type Entry, type Finding, type Hook, type Post } from "./history.ts";

/** Finds an acknowledged post or grant that the thread lacks, and any that it has twice or that nobody wrote. */
export function checkMessages(history: Entry[]): Finding {
  const stored = Map.groupBy(
    entriesOf(history, "message"),
    ({ kind, by, resource, body }) => resource ? `${kind} of ${resource} by ${by}` : body,
  );
  const violations = [...stored].filter(([, copies]) => copies.length > 1)
    .map(([what, copies]) => `"${what}" is doubled, as messages ${copies.map(({ seq }) => seq).join(" and ")}`);
  const posts = entriesOf(history, "post");
  const acknowledged = posts.filter(({ seq }) => seq !== undefined);
  for (const { body, seq } of acknowledged) {
    if (!stored.get(body)?.some((message) => message.seq === seq)) violations.push(`"${body}" (${seq}) is lost`);
  }
  const bodies = new Set(posts.map(({ body }) => body));
  for (const [body, [first]] of stored) {
    if (!first!.resource && !bodies.has(body)) violations.push(`nobody posted "${body}" (${first!.seq})`);
  }
  for (const { name, resources, grant } of entriesOf(history, "claim")) {
    for (const kind of ["claim", "release"]) {
      const records = resources.map((resource) => `${kind} of ${resource} by ${name}`);
      const missing = records.filter((record) => !stored.has(record));
      // Even a killed client's resources are written all or none.
      const owed = (kind === "claim" ? grant : grant?.lasted) || missing.length < records.length;
      if (owed) violations.push(...missing.map((record) => `the ${record} is lost`));
    }
  }
  return { judged: { "acknowledged posts": acknowledged.length }, violations };
}

/** Finds a mention in the thread that arrived twice, or never arrived and has no excuse. */
export function checkMentions(history: Entry[]): Finding {
  const { typed = {}, outbox = [] } = entriesOf(history, "rest").at(-1) ?? {};
  const hooks = entriesOf(history, "hook");
  const seqs = new Map(entriesOf(history, "message").map(({ body, seq }) => [body, seq]));
  const arrivals = Map.groupBy([
    ...withoutDueRepeats(hooks).flatMap(({ agent, marks }) =>
      marks.map((mark) => ({ agent, mark, by: "hook" as const }))
    ),
    ...Object.entries(typed).flatMap(([agent, marks]) => marks.map((mark) => ({ agent, mark, by: "typing" as const }))),
  ], ({ agent, mark }) => `${mark} for ${agent}`);
  const judged = { "mentions by hook": 0, "mentions by typing": 0 };
  const violations: string[] = [];
  for (const post of entriesOf(history, "post")) {
    const seq = seqs.get(post.body);
    // A mention commits with its message, so it is owed even if the poster was killed before it could say so.
    for (const agent of seq === undefined ? [] : post.to) {
      const what = `${post.mark} for ${agent}`;
      const routes = (arrivals.get(what) ?? []).map(({ by }) => by);
      arrivals.delete(what);
      if (routes[0]) judged[`mentions by ${routes[0]}`]++;
      if (routes.length > 1) violations.push(`${what} is doubled, by ${routes.join(" and ")}`);
      if (routes.length > 0) continue;
      const state = outbox.find((mention) => mention.seq === seq && mention.to === agent)?.state;
      if (state === "queued") violations.push(`${what} was never delivered, and still waits`);
      if (!state && !mayHaveDiedWithHook(post, hooks.filter((hook) => hook.agent === agent))) {
        violations.push(`${what} is lost`);
      }
    }
  }
  for (const what of arrivals.keys()) violations.push(`${what} arrived, but the thread has no such mention`);
  return { judged, violations };
}

/** A prompt may repeat what came with earlier prompts, if it says so and no tool call has come since. */
function withoutDueRepeats(hooks: Hook[]): Hook[] {
  const unanswered = new Map<string, string[]>();
  return hooks.map((hook) => {
    const { agent, prompt, repeats, complete, marks } = hook;
    const due = unanswered.get(agent) ?? [];
    if (prompt || complete) unanswered.set(agent, prompt ? [...due, ...marks] : []);
    return prompt && repeats ? { ...hook, marks: marks.filter((mark) => !due.includes(mark)) } : hook;
  });
}

/** A hook that is killed between its commit and its output takes its mentions with it. One agent's hooks take turns. */
function mayHaveDiedWithHook(post: Post, hooks: Hook[]): boolean {
  const takenBy = hooks.find(({ start, complete }) => complete && start > post.end)?.end ?? Infinity;
  return hooks.some(({ killed, start, end }) => killed && end >= post.start && start < takenBy);
}
