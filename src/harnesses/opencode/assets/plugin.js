const NEXT_TURN_MS = 1000;
const AUTO_REPLY_MS = 750;
const EVENTS = new Set([
  "session.created",
  "session.status",
  "session.idle",
  "session.error",
  "permission.asked",
  "permission.replied",
  "question.asked",
  "question.replied",
  "question.rejected",
]);

// The arguments that say which files a call used. Of a patch, those are its headers.
function withoutContents(args) {
  const { filePath, command, workdir, patchText } = args ?? {};
  const headers = typeof patchText === "string" ? patchText.match(/^[ \t]*\*\*\* [^\n]*/gm) : undefined;
  return { filePath, command, workdir, patchText: headers?.join("\n") };
}

// opencode orders a message's parts by id, so this one follows the last.
function partAfter(last, message, text) {
  const id = last?.id ? last.id.slice(0, -6) + "zzzzzz" : "prt_" + message.id.slice(4);
  return { id, sessionID: message.sessionID, messageID: message.id, type: "text", text, synthetic: true };
}

export const Muxbus = async ({ directory }) => {
  // The status of each session that is in a turn.
  const running = new Map();
  const queued = new Set();
  // By session: the id of its latest prompt, and the text of its latest reply.
  const prompts = new Map();
  const replies = new Map();
  // The summary of a compaction is written like a reply.
  const summaries = new Set();
  // By the id of a request for permission: what to call once it has its reply.
  const onReply = new Map();
  let queue = Promise.resolve({});

  // opencode does not wait for an event's handler, so the calls queue here. An exception would deny a tool.
  const tell = (payload, isOver) => {
    try {
      const input = JSON.stringify({ ...payload, cwd: directory });
      return queue = queue.then(async () => await isOver ? {} : runHook(input));
    } catch {
      return Promise.resolve({});
    }
  };

  // With --auto, opencode asks for permission and at once grants it, and no person is wanted.
  const repliedAtOnce = (id) =>
    new Promise((resolve) => {
      onReply.set(id, () => resolve(true));
      setTimeout(resolve, AUTO_REPLY_MS, false);
    }).finally(() => onReply.delete(id));

  const takeReply = (session) => {
    const text = replies.get(session)?.text;
    replies.delete(session);
    return text;
  };

  const onMessage = async ({ id, sessionID, parentID, role, summary, finish, time } = {}) => {
    if (role !== "assistant") return;
    if (summary === true) return void summaries.add(id);
    if (!time?.completed || replies.get(sessionID)?.id !== id) return;
    // What is said on the way to a tool is no answer.
    if (finish === "tool-calls") return void takeReply(sessionID);
    // No idle comes between this reply and that to a prompt which was queued behind it.
    if (queued.has(sessionID) && parentID !== prompts.get(sessionID)) {
      await tell({ hook: "answered", input: { sessionID }, answer: takeReply(sessionID) });
    }
  };

  // No handler runs after a tool that failed, was refused or was denied.
  const onPart = async ({ type, state, tool, sessionID, callID } = {}) => {
    if (type === "tool" && state?.status === "error") {
      await tell({ hook: "tool.failed", input: { tool, sessionID, callID } });
    }
  };

  tell({ hook: "init" });
  return {
    "chat.message": async (input, output) => {
      if (running.has(input?.sessionID)) queued.add(input.sessionID);
      prompts.set(input?.sessionID, output?.message?.id);
      const parts = output?.parts?.filter((part) => part?.type === "text");
      const { context } = await tell({ hook: "chat.message", input, output: { message: output?.message, parts } });
      if (context && output?.message?.id) output.parts?.push(partAfter(output.parts.at(-1), output.message, context));
    },
    "tool.execute.before": async (input, output) => {
      const { deny } = await tell({ hook: "tool.execute.before", input, output });
      if (deny) throw new Error(deny);
    },
    "tool.execute.after": async (input, output) => {
      const { context } = await tell({
        hook: "tool.execute.after",
        input: { ...input, args: withoutContents(input?.args) },
        output: { title: output?.title },
      });
      if (!context) return;
      if (typeof output?.output === "string") output.output += "\n\n" + context;
      // The result of an MCP tool is a list.
      else if (Array.isArray(output?.content)) output.content.push({ type: "text", text: context });
    },
    "experimental.text.complete": (input, output) => {
      const { sessionID, messageID: id } = input ?? {};
      if (summaries.has(id) || !output?.text) return;
      const earlier = replies.get(sessionID);
      replies.set(sessionID, {
        id,
        text: earlier && earlier.id === id ? `${earlier.text}\n\n${output.text}` : output.text,
      });
    },
    event: async ({ event }) => {
      if (event?.type === "message.updated") return await onMessage(event.properties?.info);
      if (event?.type === "message.part.updated") return await onPart(event.properties?.part);
      if (!EVENTS.has(event?.type)) return;
      const { sessionID, status, id, requestID } = event.properties ?? {};
      if (event.type === "permission.asked") return void await tell({ hook: "event", event }, repliedAtOnce(id));
      if (event.type === "permission.replied" && requestID) onReply.get(requestID)?.();
      if (event.type === "session.status") {
        if (status?.type !== "busy" && status?.type !== "retry") return void running.delete(sessionID);
        if (status.type === "busy" && running.get(sessionID) === "busy") return;
        running.set(sessionID, status.type);
      }
      const answer = event.type === "session.idle" ? takeReply(sessionID) : undefined;
      if (event.type === "session.idle") {
        running.delete(sessionID);
        // A prompt that came in mid-turn may get a turn of its own now, and then the work has not ended.
        if (queued.delete(sessionID)) {
          await new Promise((resolve) => setTimeout(resolve, NEXT_TURN_MS));
          if (running.has(sessionID)) return;
        }
      }
      await tell({ hook: "event", event, answer });
    },
    dispose: async () => {
      await tell({ hook: "dispose" });
    },
  };
};
