import { type Body, eventStream, type Message, textsOf, type ToolCall, type Wire } from "../wire.ts";

function messagesOf({ type, role, content, output }: Body): Message[] {
  // One agent's words to another, such as a subagent's task.
  if (type === "agent_message") return [{ role: "user", text: JSON.stringify(content) }];
  if (output !== undefined) return [{ role: "tool", text: textsOf(output).join("\n") }];
  return role ? textsOf(content).map((text) => ({ role: role === "developer" ? "system" : role, text })) : [];
}

function callItem({ name, namespace, input }: ToolCall, id: string): Body {
  return typeof input === "string"
    ? { type: "custom_tool_call", call_id: `call_${id}`, name, input }
    : { type: "function_call", call_id: `call_${id}`, name, namespace, arguments: JSON.stringify(input) };
}

/** OpenAI's Responses API. */
export const responses: Wire = {
  generates: (path) => path.endsWith("/responses"),
  messages: (body) => [{ role: "system", text: body.instructions ?? "" }, ...body.input.flatMap(messagesOf)],
  tools: (body) =>
    [body, ...body.input].flatMap((holder) => holder.tools ?? []).flatMap((tool) => tool.tools ?? tool)
      .map((tool: Body) => tool.name ?? tool.type),
  reply({ id, text, call }) {
    const items = [
      ...(text
        ? [{ type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] }]
        : []),
      ...(call ? [callItem(call, id)] : []),
    ];
    const usage = { input_tokens: 10, output_tokens: 10, total_tokens: 20 };
    return eventStream([
      { type: "response.created", response: { id: `resp_${id}` } },
      ...(text
        ? [
          { type: "response.output_item.added", item: { ...items[0], content: [] } },
          { type: "response.output_text.delta", item_id: `msg_${id}`, delta: text },
        ]
        : []),
      ...items.map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response: { id: `resp_${id}`, usage } },
    ]);
  },
  failure: (message) => Response.json({ error: { type: "invalid_request_error", message } }, { status: 400 }),
  limit: (resetsAt) =>
    Response.json({
      error: { type: "usage_limit_reached", plan_type: "plus", resets_at: Math.round(resetsAt / 1000) },
    }, { status: 429 }),
};
