import { callMethod, type Method as RegistryMethod } from "../../agents/api/methods.ts";
import { wireError } from "../../client/protocol.ts";
import * as asks from "./ask_methods.ts";
import { hook } from "./hook_method.ts";
import * as leases from "./lease_methods.ts";
import type { Method } from "./method.ts";
import * as threads from "./thread_methods.ts";

const WAIT_PROBE_MS = 2000;

/** Every method of the socket. `events` turns the connection into a stream of events, and so has no single reply. */
export const METHODS: Readonly<Record<string, Method | "events">> = {
  "ping": registryMethod("ping"),
  "agent.report": registryMethod("agent.report"),
  "agent.reserve": registryMethod("agent.reserve"),
  "agent.get": registryMethod("agent.get"),
  "agent.list": registryMethod("agent.list"),
  "agent.remove": registryMethod("agent.remove"),
  "agent.ack": registryMethod("agent.ack"),
  "agent.result": registryMethod("agent.result"),
  "wait": { ...registryMethod("wait"), probeMs: WAIT_PROBE_MS },
  "subscribe": "events",
  "hook": hook,

  "thread.post": threads.post,
  "thread.event": threads.event,
  "thread.facts": threads.facts,
  "thread.retract": threads.retract,
  "thread.log": threads.log,
  "thread.list": threads.list,
  "thread.new": threads.create,
  "thread.close": threads.close,
  "thread.reopen": threads.reopen,
  "thread.rm": threads.remove,
  "thread.outbox": threads.outbox,
  "thread.whoami": threads.whoami,

  "thread.claim": leases.claim,
  "thread.release": leases.release,
  "thread.status": leases.status,
  "thread.check": leases.check,
  "thread.break": leases.breakLease,

  "thread.ask": asks.ask,
  "thread.asks": asks.list,
  "thread.answer": asks.answer,
};

/** The entry of {@link METHODS} that a request names. */
export function findMethod(name: unknown): Method | "events" | undefined {
  return typeof name === "string" && Object.hasOwn(METHODS, name) ? METHODS[name] : undefined;
}

/** A method that herdlet's clients know, and that commands also call without a socket. */
function registryMethod(name: RegistryMethod): Method {
  return {
    async call(daemon, params, client): ReturnType<Method["call"]> {
      try {
        return { result: await callMethod(daemon, name, params, client.left) };
      } catch (error) {
        return { error: wireError(error) };
      }
    },
  };
}
