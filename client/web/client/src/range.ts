const CERTAIN = 0xffff;
const MOST_SEEN = 32;

/** The chances of a 1 in each context of a question, learnt from its answers. */
export class Odds {
  readonly chances: Uint16Array;
  readonly seen: Uint8Array;

  constructor(contexts: number) {
    this.chances = new Uint16Array(contexts);
    this.seen = new Uint8Array(contexts);
  }

  reset(): void {
    this.chances.fill(0x8000);
    this.seen.fill(1);
  }
}

/** The arithmetic decoder of compact deltas. Past the end of its bytes, it reads zeros. */
export class RangeDecoder {
  readonly #bytes: Uint8Array;
  #next = 0;
  #size = 0xffffffff;
  #number = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    for (let i = 0; i < 4; i++) this.#readByte();
  }

  /** `chance` is that of a 1, in 4,096ths. */
  bit(chance = 2048): boolean {
    const ones = (this.#size >>> 12) * chance;
    const bit = this.#number < ones;
    this.#size = bit ? ones : this.#size - ones;
    if (!bit) this.#number -= ones;
    for (; this.#size < 1 << 24; this.#size *= 256) this.#readByte();
    return bit;
  }

  ask({ chances, seen }: Odds, context: number): boolean {
    const bit = this.bit((chances[context] >> 4) | 1);
    chances[context] += ((bit ? CERTAIN : 0) - chances[context]) >> (32 - Math.clz32(seen[context]));
    if (seen[context] < MOST_SEEN) seen[context]++;
    return bit;
  }

  #readByte(): void {
    this.#number = ((this.#number << 8) | (this.#next < this.#bytes.length ? this.#bytes[this.#next++] : 0)) >>> 0;
  }
}
