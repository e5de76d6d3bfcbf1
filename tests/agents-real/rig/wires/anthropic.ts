import { type Body, eventStream, type Message, secondsUntil, textsOf, type Wire } from "../wire.ts";

function messagesOf({ role, content }: Body): Message[] {
  if (typeof content === "string") return [{ role, text: content }];
  return content.flatMap((block: Body) =>
    block.type === "tool_result"
      ? [{ role: "tool", text: textsOf(block.content).join("\n") }]
      : textsOf([block]).map((text) => ({ role, text }))
  );
}

function blockEvents(block: Body, index: number): Body[] {
  const [start, delta] = block.type === "text"
    ? [{ ...block, text: "" }, { type: "text_delta", text: block.text }]
    : [{ ...block, input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
  return [
    { type: "content_block_start", index, content_block: start },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ];
}

/** Anthropic's Messages API. */
export const anthropic: Wire = {
  generates: (path) => path.endsWith("/messages"),
  messages: (body) => [
    ...textsOf(body.system).map((text) => ({ role: "system", text })),
    ...body.messages.flatMap(messagesOf),
  ],
  tools: (body) => (body.tools ?? []).map((tool: Body) => tool.name),
  reply({ id, text, call }, body) {
    const content = [
      ...(text ? [{ type: "text", text }] : []),
      ...(call ? [{ type: "tool_use", id: `toolu_${id}`, ...call }] : []),
    ];
    const usage = { input_tokens: 10, output_tokens: 10 };
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model: body.model, usage };
    const end = { stop_reason: call ? "tool_use" : "end_turn", stop_sequence: null };
    if (!body.stream) return Response.json({ ...message, content, ...end });
    return eventStream([
      { type: "message_start", message: { ...message, content: [] } },
      ...content.flatMap(blockEvents),
      { type: "message_delta", delta: end, usage },
      { type: "message_stop" },
    ]);
  },
  failure: (message) =>
    Response.json({ type: "error", error: { type: "invalid_request_error", message } }, { status: 400 }),
  limit: (resetsAt) =>
    Response.json({ type: "error", error: { type: "rate_limit_error", message: "The rate limit is exceeded" } }, {
      status: 429,
      headers: {
        "retry-after": String(secondsUntil(resetsAt)),
        "anthropic-ratelimit-unified-status": "rejected",
        "anthropic-ratelimit-unified-representative-claim": "five_hour",
        "anthropic-ratelimit-unified-reset": String(Math.round(resetsAt / 1000)),
      },
    }),
};
