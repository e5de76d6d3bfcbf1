// A static import would be hoisted to the top of the bundle, and every command would pay for loading it.

/** What muxbus uses of `node:path`. */
export const { basename, dirname, join, relative, resolve }: typeof import("node:path") = await import("node:path");
