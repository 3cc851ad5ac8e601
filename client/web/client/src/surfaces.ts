// Decodes the start of a surface delta, which docs/protocol.md describes: how far a liquid has risen at each spot.
import { Malformed } from "./errors.js";
import { CHUNK_EDGE } from "./geometry.js";

const LAYER = CHUNK_EDGE * CHUNK_EDGE;
const FULL_LEVEL = 255;

type Planes = (Uint8Array | undefined)[];

export class Tide {
  /** What follows it in the delta. */
  readonly rest: Uint8Array;
  readonly #liquid: number;
  /** Three numbers for each spot that moves: the spot, and its surface before and after. */
  readonly #moves: number[] = [];

  /** Changes nothing, and throws if the data is damaged. */
  constructor(
    data: Uint8Array,
    private readonly planes: Planes,
  ) {
    let next = 0;
    let bits = 0;
    let held = 0;
    const take = (count: number) => {
      for (; held < count; held += 8) {
        if (next === data.length) throw new Malformed("a surface delta is cut short");
        bits |= data[next++] << held;
      }
      const taken = bits & ((1 << count) - 1);
      bits >>= count;
      held -= count;
      return taken;
    };
    this.#liquid = take(16) >> 8;
    for (let row = 0; row < LAYER; row += CHUNK_EDGE) {
      const width = take(4);
      const moving = width === 0 ? 0 : take(16) | (take(16) << 16);
      for (let x = 0; x < CHUNK_EDGE; x++) {
        const coded = (moving >>> x) & 1 ? take(width) : 0;
        if (coded !== 0) this.#add(row + x, (coded >> 1) ^ -(coded & 1));
      }
    }
    this.rest = data.subarray(next);
  }

  /** Returns a mask of the layers that it wrote to, in planes 0 and 1. */
  apply(): number {
    const [materials, levels] = [0, 1].map((plane) => (this.planes[plane] ??= new Uint8Array(CHUNK_EDGE * LAYER)));
    let written = 0;
    for (let i = 0; i < this.#moves.length; i += 3) {
      const spot = this.#moves[i];
      const before = this.#moves[i + 1];
      const after = this.#moves[i + 2];
      for (let y = Math.floor(Math.min(before, after) / FULL_LEVEL); y * FULL_LEVEL < Math.max(before, after); y++) {
        const level = Math.max(0, Math.min(after - y * FULL_LEVEL, FULL_LEVEL));
        materials[y * LAYER + spot] = level === 0 ? 0 : this.#liquid;
        levels[y * LAYER + spot] = level;
        written |= 1 << y;
      }
    }
    return written;
  }

  #add(spot: number, rise: number): void {
    const surface = this.#surfaceAt(spot);
    if (surface + rise < 0 || surface + rise > CHUNK_EDGE * FULL_LEVEL) {
      throw new Malformed("a surface delta moves liquid out of its chunk");
    }
    this.#moves.push(spot, surface, surface + rise);
  }

  #surfaceAt(spot: number): number {
    const [materials, levels] = this.planes;
    for (let y = CHUNK_EDGE - 1; y >= 0 && materials; y--) {
      const material = materials[y * LAYER + spot];
      if (material === 0) continue;
      return y * FULL_LEVEL + (material === this.#liquid ? (levels?.[y * LAYER + spot] ?? 0) : FULL_LEVEL);
    }
    return 0;
  }
}
