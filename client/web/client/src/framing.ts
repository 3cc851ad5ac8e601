import { Malformed } from "./errors.js";

export const LARGEST_MESSAGE = 1 << 20;
const LONGEST_VARINT = 10;

/** Puts a message's length before it, for TCP. */
export function frame(message: Uint8Array): Uint8Array {
  const prefix = [];
  let rest = message.length;
  for (; rest >= 0x80; rest >>>= 7) prefix.push((rest & 0x7f) | 0x80);
  prefix.push(rest);
  return joined(Uint8Array.from(prefix), message);
}

/** Cuts a TCP stream into messages, however its bytes arrive. */
export class FrameReader {
  #unread: Uint8Array = new Uint8Array(0);

  append(bytes: Uint8Array): void {
    this.#unread = joined(this.#unread, bytes);
  }

  /** The next message, once it is whole. */
  next(): Uint8Array | undefined {
    const unread = this.#unread;
    let length = 0;
    for (let at = 0; at < unread.length; at++) {
      length += (unread[at] & 0x7f) * 128 ** at;
      if (length > LARGEST_MESSAGE) throw new Malformed("a message is longer than 1 MiB");
      if (unread[at] < 0x80) {
        const end = at + 1 + length;
        if (end > unread.length) return undefined;
        this.#unread = unread.subarray(end);
        return unread.subarray(at + 1, end);
      }
      if (at + 1 === LONGEST_VARINT) throw new Malformed("a message's length is not a varint");
    }
    return undefined;
  }
}

function joined(first: Uint8Array, second: Uint8Array): Uint8Array {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
