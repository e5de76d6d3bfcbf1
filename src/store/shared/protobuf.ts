// The two kinds of Protocol Buffers field that KV Connect uses: whole numbers and runs of bytes.

/** A field's number and its value. One with no value is left out. */
export type Field = readonly [number, number | Uint8Array | undefined];

/** The parts, one after another. */
export function joinBytes(parts: readonly ArrayLike<number>[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** A message with these fields. */
export function encodeMessage(...fields: Field[]): Uint8Array<ArrayBuffer> {
  return joinBytes(fields.flatMap(([tag, value]): ArrayLike<number>[] => {
    if (value === undefined) return [];
    return typeof value === "number"
      ? [varint(tag * 8), varint(value)]
      : [varint(tag * 8 + 2), varint(value.length), value];
  }));
}

function varint(value: number): number[] {
  return value < 128 ? [value] : [value % 128 + 128, ...varint(Math.floor(value / 128))];
}

/** A message that was received. Making one throws if the bytes are not a message. */
export class Message {
  readonly #fields: Field[] = [];

  constructor(bytes: Uint8Array) {
    let offset = 0;
    const take = (size: number): Uint8Array => {
      if (offset + size > bytes.length) throw new TypeError("a message is cut short");
      return bytes.subarray(offset, offset += size);
    };
    const number = (): number => {
      for (let value = 0, weight = 1;; weight *= 128) {
        const byte = take(1)[0]!;
        value += byte % 128 * weight;
        if (byte < 128) return value;
      }
    };
    while (offset < bytes.length) {
      const header = number();
      const kind = header % 8;
      if (![0, 1, 2, 5].includes(kind)) throw new TypeError("a message has an unknown kind of field");
      this.#fields.push([header >>> 3, kind === 0 ? number() : take(kind === 2 ? number() : kind === 1 ? 8 : 4)]);
    }
  }

  /** A number, which is 0 when absent. */
  number(tag: number): number {
    const value = this.#fields.findLast((field) => field[0] === tag)?.[1];
    return typeof value === "number" ? value : 0;
  }

  /** A run of bytes, which is empty when absent. */
  bytes(tag: number): Uint8Array {
    return this.#all(tag).at(-1) ?? new Uint8Array();
  }

  /** The messages in a field that may repeat. */
  messages(tag: number): Message[] {
    return this.#all(tag).map((bytes) => new Message(bytes));
  }

  #all(tag: number): Uint8Array[] {
    return this.#fields.flatMap(([each, value]) => each === tag && value instanceof Uint8Array ? [value] : []);
  }
}
