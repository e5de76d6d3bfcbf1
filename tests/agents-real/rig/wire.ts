/** A call of one of the agent's own tools. A string is the input of a free-form tool. */
export interface ToolCall {
  name: string;
  /** The group that the tool is offered in, if that is not the usual one. */
  namespace?: string;
  input: Record<string, unknown> | string;
}

/** What the model answers to one request. */
export interface Reply {
  /** Unique among the replies of one model. */
  id: string;
  text?: string;
  call?: ToolCall;
}

/** One piece of the conversation in a request. */
export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  text: string;
}

/** A request's parsed body, in whatever shape its maker gave it. */
// deno-lint-ignore no-explicit-any
export type Body = any;

/** One maker's HTTP API. */
export interface Wire {
  /** Whether a POST to this path asks for a reply. */
  generates(path: string): boolean;
  messages(body: Body): Message[];
  /** The names of the tools on offer. */
  tools(body: Body): string[];
  reply(reply: Reply, body: Body, path: string): Response;
  /** A refusal of the request, which agents do not wait out as they do an overload. */
  failure(message: string): Response;
  /** A 429 that says that the account's limit is used up until `resetsAt`, in epoch milliseconds. */
  limit(resetsAt: number): Response;
}

/** A stream of server-sent events, each named after its `type` if it has one. */
export function eventStream(events: Body[]): Response {
  const text = events.map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
  return new Response(text.join(""), { headers: { "content-type": "text/event-stream" } });
}

/** The whole seconds from now until a time in epoch milliseconds. */
export function secondsUntil(time: number): number {
  return Math.max(1, Math.ceil((time - Date.now()) / 1000));
}

/** The texts in content that is either a string or a list of parts. */
export function textsOf(content: Body): string[] {
  return typeof content === "string" ? [content] : (content ?? []).flatMap((part: Body) => part.text ?? []);
}
