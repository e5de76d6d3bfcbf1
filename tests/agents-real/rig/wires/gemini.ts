import { type Body, eventStream, type Message, secondsUntil, textsOf, type Wire } from "../wire.ts";

function messagesOf({ role, parts }: Body): Message[] {
  return parts.flatMap((part: Body) =>
    part.functionResponse
      ? [{ role: "tool", text: Object.values(part.functionResponse.response).join("\n") }]
      : textsOf([part]).map((text) => ({ role: role === "model" ? "assistant" : "user", text }))
  );
}

/** Google's Gemini API. */
export const gemini: Wire = {
  generates: (path) => /generateContent$/i.test(path),
  messages: (body) => [
    ...textsOf(body.systemInstruction?.parts).map((text) => ({ role: "system", text })),
    ...body.contents.flatMap(messagesOf),
  ],
  tools: (body) =>
    (body.tools ?? []).flatMap((group: Body) => group.functionDeclarations ?? []).map((tool: Body) => tool.name),
  reply({ text, call }, _body, path) {
    const parts = [
      ...(text ? [{ text }] : []),
      ...(call ? [{ functionCall: { name: call.name, args: call.input } }] : []),
    ];
    const chunk = (parts: Body[], finishReason?: string) => ({
      candidates: [{ index: 0, content: { role: "model", parts }, finishReason }],
      usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 10, totalTokenCount: 20 },
    });
    if (!path.endsWith(":streamGenerateContent")) return Response.json(chunk(parts, "STOP"));
    // A long text comes in pieces, as from the real model.
    const pieces = call ? [] : text?.match(/[^]{1,1000}/gu) ?? [];
    const chunks = pieces.length > 1 ? pieces.map((text) => chunk([{ text }])) : [chunk(parts)];
    return eventStream([...chunks, chunk([{ text: "" }], "STOP")]);
  },
  failure: (message) => Response.json({ error: { code: 400, status: "INVALID_ARGUMENT", message } }, { status: 400 }),
  limit(resetsAt) {
    const details = [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: `${secondsUntil(resetsAt)}s` }];
    const error = { code: 429, status: "RESOURCE_EXHAUSTED", message: "You exceeded your current quota", details };
    return Response.json({ error }, { status: 429 });
  },
};
