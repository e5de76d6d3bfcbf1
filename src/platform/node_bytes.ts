// A static import would be hoisted to the top of the bundle, and every command would pay for loading it.

/** From `node:buffer`. */
export const { Buffer }: typeof import("node:buffer") = await import("node:buffer");

/** From `node:crypto`: unlike the Web API, it hashes a stream. */
export const { createHash }: typeof import("node:crypto") = await import("node:crypto");
