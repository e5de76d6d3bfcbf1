const SIGNALS = ["SIGTERM", "SIGHUP"];

function partsOf(content) {
  return typeof content === "string" ? [{ type: "text", text: content }] : content ?? [];
}

function textOf(message) {
  return partsOf(message?.content).filter((part) => part?.type === "text").map((part) => part.text).join("\n\n");
}

// A call without the contents of any file.
function callOf({ toolName, toolCallId, input }) {
  return { toolName, toolCallId, input: { path: input?.path, command: input?.command } };
}

export default function (pi) {
  // What is known of the run that is under way, from a prompt until pi has settled.
  let run;
  // The calls that have been announced, and have no result yet.
  const calls = new Set();
  // News that came with the result of a script's call, which the model never sees.
  let held = [];
  let signalled = false;
  let queue = Promise.resolve({});

  // pi does not wait for every handler, so the calls queue here. An exception would deny a tool.
  const tell = (payload, ctx) => {
    try {
      const input = JSON.stringify({ ...payload, session: ctx.sessionManager.getSessionId(), cwd: ctx.cwd });
      return queue = queue.then(() => runHook(input));
    } catch {
      return Promise.resolve({});
    }
  };

  const onSignal = () => signalled = true;

  pi.on("session_start", async ({ type, reason }, ctx) => {
    // As the only listener, this one would keep the signal from ending pi.
    for (const name of SIGNALS) if (process.listenerCount(name) > 0) process.prependListener(name, onSignal);
    if (reason === "reload") return;
    const blank = !ctx.sessionManager.getEntries().some((entry) => entry.type === "message");
    await tell({ type, reason, blank, argv: process.argv }, ctx);
  });

  // pi shuts down in the same way after a signal, which must count as a crash.
  pi.on("session_shutdown", async ({ type, reason }, ctx) => {
    for (const name of SIGNALS) process.off(name, onSignal);
    if (reason === "quit" && !signalled) await tell({ type }, ctx);
  });

  pi.on("session_compact", async ({ type }, ctx) => void await tell({ type }, ctx));

  pi.on("before_agent_start", async ({ prompt, messageType }, ctx) => {
    const typed = messageType !== "custom";
    run = { announced: typed };
    const { context } = await tell({ type: "prompt", text: prompt, typed }, ctx);
    return context ? { message: { customType: "muxbus", content: context, display: false } } : undefined;
  });

  pi.on("after_provider_response", ({ headers }) => {
    if (run) run.retryAfter = headers?.["retry-after"];
  });

  pi.on("message_end", async ({ message }, ctx) => {
    if (run && message?.role === "assistant") run.reply = message;
    if (!run || message?.role !== "user") return;
    if (run.announced) return void (run.announced = false);
    // A prompt that was typed in mid-turn is read now, and no end of a turn comes before it.
    const { reply } = run;
    run = {};
    const { context } = await tell({ type: "prompt", text: textOf(message) }, ctx);
    if (reply?.stopReason === "stop") await tell({ type: "answered", answer: textOf(reply) }, ctx);
    if (context) return { message: { ...message, content: [...partsOf(message.content), ...partsOf(context)] } };
  });

  pi.on("tool_call", async (event, ctx) => {
    const { deny } = await tell({ type: event.type, ...callOf(event) }, ctx);
    if (deny) return { block: true, reason: deny };
    calls.add(event.toolCallId);
  });

  pi.on("tool_result", async (event, ctx) => {
    calls.delete(event.toolCallId);
    const { context } = await tell({ type: event.type, isError: event.isError, ...callOf(event) }, ctx);
    if (context) held.push(context);
    if (event.parentToolCallId || held.length === 0) return;
    const content = [...partsOf(event.content), ...partsOf(held.join("\n"))];
    held = [];
    return { content, structuredContent: event.structuredContent };
  });

  // A call that another extension blocks has no result.
  pi.on("tool_execution_end", async (event, ctx) => {
    if (calls.delete(event.toolCallId)) await tell({ type: "tool_lost", ...callOf(event) }, ctx);
  });

  // Outside a run, a dialog is one that the person has opened.
  for (const name of ["ui_prompt_start", "ui_prompt_end"]) {
    pi.on(name, async ({ type, title }, ctx) => void (run && await tell({ type, title }, ctx)));
  }

  pi.on("agent_before_settle", async ({ outcome, entries, continue: goesOn }, ctx) => {
    if (!run || goesOn) return;
    const { reply, continued, retryAfter } = run;
    const end = { type: outcome, answer: textOf(reply), cause: reply?.errorMessage, continued, retryAfter };
    const { continue: news } = await tell(end, ctx);
    run = { continued: continued || Boolean(news) };
    if (!news) return;
    const entry = { type: "custom_message", customType: "muxbus", content: news, display: true };
    return { entries: [...entries, entry], continue: true };
  });

  pi.on("agent_settled", async ({ aborted }, ctx) => {
    run = undefined;
    if (aborted) await tell({ type: "aborted" }, ctx);
  });
}
