// The floor: the least that any program which stores something in Deno KV must do. It is built as muxbus is.

const kv = await Deno.openKv(Deno.args[0]);
await kv.atomic().set(["floor"], new Uint8Array(8)).commit();
Deno.exit(0);
