// A value is one line of JSON, then its long strings as raw UTF-8. Escaped, a 32 KiB text could outgrow a KV value.
// In the JSON each long string is replaced by {"$text": its size in bytes}.

const LONG = 1024;
const NEWLINE = 0x0a;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** The stored form of a JSON value. */
export function encodeValue(value: unknown): Uint8Array {
  const plain = JSON.stringify(value);
  if (plain.length < LONG) return encoder.encode(plain);
  let tail = "";
  const header = JSON.stringify(value, (_key, field: unknown) => {
    if (typeof field !== "string" || field.length < LONG) return field;
    const text = field.toWellFormed();
    tail += text;
    return { $text: encoder.encode(text).length };
  });
  return encoder.encode(tail ? `${header}\n${tail}` : header);
}

/** The value that {@link encodeValue} stored. Throws on anything else. */
export function decodeValue(bytes: unknown): unknown {
  if (!(bytes instanceof Uint8Array)) throw new TypeError("a stored value is not bytes");
  let offset = bytes.indexOf(NEWLINE) + 1;
  if (offset === 0) return JSON.parse(decoder.decode(bytes));
  const value: unknown = JSON.parse(decoder.decode(bytes.subarray(0, offset)), (_key, field) => {
    if (typeof field?.$text !== "number") return field;
    return decoder.decode(bytes.subarray(offset, offset += field.$text));
  });
  if (offset !== bytes.length) throw new TypeError("a stored value has the wrong length");
  return value;
}
