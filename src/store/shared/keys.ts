// Deno KV's form of a key, whose bytes sort as the key does.

import type { Key } from "../table.ts";
import { joinBytes } from "./protobuf.ts";

const STRING = 0x02;
const NUMBER = 0x21;
// A zero byte ends a string, unless this byte follows it.
const ESCAPE = 0xff;

/** The bytes of a key. */
export function encodeKey(key: Key): Uint8Array {
  return joinBytes(key.map((part) => {
    if (typeof part === "string") {
      return [STRING, ...[...new TextEncoder().encode(part)].flatMap((byte) => byte ? [byte] : [0, ESCAPE]), 0];
    }
    const bytes = new Uint8Array(8);
    new DataView(bytes.buffer).setFloat64(0, part);
    return [NUMBER, ...flip(bytes, bytes[0]! >= 0x80)];
  }));
}

/** The key that {@link encodeKey} gave these bytes for. */
export function decodeKey(bytes: Uint8Array): Key {
  const key: (string | number)[] = [];
  for (let at = 0; at < bytes.length;) {
    const kind = bytes[at++];
    if (kind === NUMBER) {
      const part = bytes.subarray(at, at += 8);
      key.push(new DataView(flip(part, part[0]! < 0x80).buffer).getFloat64(0));
    } else if (kind === STRING) {
      const text: number[] = [];
      for (; bytes[at] || bytes[at + 1] === ESCAPE; at += bytes[at] ? 1 : 2) text.push(bytes[at]!);
      at++;
      key.push(new TextDecoder("utf-8", { ignoreBOM: true }).decode(new Uint8Array(text)));
    } else throw new TypeError("a stored key is malformed");
  }
  return key;
}

function flip(bytes: Uint8Array, negative: boolean): Uint8Array {
  return bytes.map((byte, index) => byte ^ (negative ? 0xff : index === 0 ? 0x80 : 0));
}
