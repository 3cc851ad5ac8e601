// Decodes compact deltas, which docs/protocol.md describes. A cell is its four bytes in a word, with plane 0 lowest.
import { CHUNK_EDGE } from "./geometry.js";
import { Odds, RangeDecoder } from "./range.js";

const LAYER = CHUNK_EDGE * CHUNK_EDGE;
const CELLS = CHUNK_EDGE * LAYER;
const LEVEL_BITS = 0xff00;
const FULL_LEVEL = 255;
const [EMPTY, PARTIAL, FULL, BLOCK] = [0, 1, 2, 3];
const ZEROS = new Uint8Array(CELLS);

const levelOf = (cell: number) => (cell & LEVEL_BITS) >> 8;
const lookOf = (cell: number) => cell & ~LEVEL_BITS;

const model = {
  layer: new Odds(2),
  row: new Odds(8),
  surprise: new Odds(8),
  changed: new Odds(256),
  ripple: new Odds(32),
  emptied: new Odds(32),
  fallen: new Odds(32),
  filled: new Odds(32),
  restyled: new Odds(4),
  sameLevel: new Odds(4),
  bytes: new Odds(4 * 256),
  rises: new Odds(16),
  longer: new Odds(8 * 8),
};

/** Changes a chunk's planes in place, and returns for each a mask of the layers that it wrote to. */
export function applyCompact(coded: Uint8Array, planes: (Uint8Array | undefined)[]): number[] {
  for (const odds of Object.values(model)) odds.reset();
  return new Walk(new RangeDecoder(coded), planes).run();
}

/** It goes in the order of the bytes, so the cells below are new and those above are old. */
class Walk {
  readonly #written = [0, 0, 0, 0];
  /** By row: in this layer as far as it has been walked, and beyond that in the one below. */
  readonly #changed = new Int32Array(CHUNK_EDGE);
  /** By spot, after a row of zeros. */
  readonly #rises = new Int16Array(CHUNK_EDGE + LAYER);
  #materials: Uint8Array;
  #levels: Uint8Array;
  #lastLook = 0;

  constructor(
    private readonly coder: RangeDecoder,
    private readonly planes: (Uint8Array | undefined)[],
  ) {
    this.#materials = planes[0] ?? ZEROS;
    this.#levels = planes[1] ?? ZEROS;
  }

  run(): number[] {
    for (let y = 0, follows = false; y < CHUNK_EDGE; y++) {
      follows = this.coder.ask(model.layer, +follows);
      if (follows) this.#walkLayer(y);
      else this.#changed.fill(0);
    }
    return this.#written;
  }

  #fill(at: number): number {
    if (at < 0 || at >= CELLS) return BLOCK;
    const level = this.#levels[at];
    if (level === 0) return this.#materials[at] === 0 ? EMPTY : BLOCK;
    return level === FULL_LEVEL ? FULL : PARTIAL;
  }

  #cell(at: number): number {
    if (at >= CELLS) return 0;
    const [variants, burns] = [this.planes[2] ?? ZEROS, this.planes[3] ?? ZEROS];
    return this.#materials[at] | (this.#levels[at] << 8) | (variants[at] << 16) | (burns[at] << 24);
  }

  #likelyIn(row: number): number {
    let likely = 0;
    for (let x = 0; x < CHUNK_EDGE; x++) {
      const own = this.#fill(row + x);
      if (own === BLOCK) continue;
      const above = this.#fill(row + x + LAYER);
      if (own === PARTIAL || (own !== above && above !== BLOCK)) likely |= 1 << x;
    }
    return likely;
  }

  #walkLayer(y: number): void {
    for (let z = 0, north = 0, surprise = false; z < CHUNK_EDGE; z++) {
      const row = y * LAYER + z * CHUNK_EDGE;
      const likely = this.#likelyIn(row);
      const under = this.#changed[z];
      const context = (likely ? 1 : 0) + (under ? 2 : 0);
      let asked = 0;
      if (this.coder.ask(model.row, context + (north ? 4 : 0))) {
        surprise = this.coder.ask(model.surprise, context + 4 * +surprise);
        asked = surprise ? ~0 : likely | under;
      }
      this.#changed[z] = north = this.#walkRow(row, asked, under, north);
    }
  }

  #walkRow(row: number, asked: number, under: number, north: number): number {
    let found = 0;
    for (let left = asked; left !== 0; left &= left - 1) {
      const x = 31 - Math.clz32(left & -left);
      const at = row + x;
      const fills = this.#fill(at) + 4 * this.#fill(at + LAYER);
      const isUnder = (under >> x) & 1;
      const isBeside = ((north | (found << 1)) >> x) & 1;
      if (!this.coder.ask(model.changed, fills + 16 * this.#fill(at - LAYER) + 64 * isUnder + 128 * isBeside)) continue;
      found |= 1 << x;
      const old = this.#cell(at);
      this.#write(at, old, this.#decodeCell(at, old, fills + 16 * isUnder));
    }
    return found;
  }

  #write(at: number, old: number, cell: number): void {
    this.#rises[CHUNK_EDGE + (at % LAYER)] += levelOf(cell) - levelOf(old);
    if (cell !== 0) this.#lastLook = lookOf(cell);
    for (let plane = 0; plane < 4; plane++) {
      if ((((old ^ cell) >> (8 * plane)) & 0xff) === 0) continue;
      (this.planes[plane] ??= new Uint8Array(CELLS))[at] = cell >> (8 * plane);
      this.#written[plane] |= 1 << Math.floor(at / LAYER);
    }
    this.#materials = this.planes[0] ?? ZEROS;
    this.#levels = this.planes[1] ?? ZEROS;
  }

  #decodeCell(at: number, old: number, context: number): number {
    const { coder } = this;
    const level = levelOf(old);
    if (level !== 0 && coder.ask(model.ripple, context)) return lookOf(old) | this.#decodeLevel(at, level);
    if (old !== 0 && coder.ask(model.emptied, context)) return 0;
    const above = this.#cell(at + LAYER);
    if (above !== 0 && above !== old && coder.ask(model.fallen, context)) return above;

    let look = old !== 0 ? lookOf(old) : levelOf(above) !== 0 ? lookOf(above) : this.#lastLook;
    if (coder.ask(model.restyled, this.#fill(at))) look = this.#decodeLook(look);
    if (look !== lookOf(old) && coder.ask(model.sameLevel, this.#fill(at))) return look | (level << 8);
    if (level !== FULL_LEVEL && coder.ask(model.filled, context)) return look | LEVEL_BITS;
    return look | this.#decodeLevel(at, level);
  }

  #decodeLook(guess: number): number {
    let look = 0;
    for (const plane of [0, 2, 3]) {
      let node = this.coder.ask(model.bytes, 256 * plane) ? 1 : 256;
      while (node < 256) node = 2 * node + +this.coder.ask(model.bytes, 256 * plane + node);
      look |= (((guess >> (8 * plane)) + node) & 0xff) << (8 * plane);
    }
    return look;
  }

  /** In its place in a cell's word. */
  #decodeLevel(at: number, level: number): number {
    const west = this.#rises[CHUNK_EDGE + (at % LAYER) - 1];
    const north = this.#rises[at % LAYER];
    const both = west + north;
    const above = this.#fill(at + LAYER);
    const inStream = above === PARTIAL || above === FULL || this.#fill(at - LAYER) < FULL;
    const context = +(both > 0) + 2 * +(both < 0) + 4 * +(Math.abs(both) > 4) + 8 * +inStream;
    const isUp = level === 0 || (level !== FULL_LEVEL && this.coder.ask(model.rises, context));
    const nearby = inStream ? 7 : Math.min(32 - Math.clz32(Math.abs(west) + Math.abs(north)), 6);
    let places = 0;
    while (places < 7 && this.coder.ask(model.longer, 8 * nearby + places)) places++;
    let size = 1;
    while (places-- > 0) size = 2 * size + +this.coder.bit();
    return ((isUp ? level + size : level - size) << 8) & LEVEL_BITS;
  }
}
