import { Decompress } from "fzstd";

import { applyCompact } from "./compact.js";
import { Malformed, messageOf } from "./errors.js";
import { CHUNK_EDGE, type Point } from "./geometry.js";
import { hashOfLayer } from "./hash.js";
import { Tide } from "./surfaces.js";

const PLANES = 4;
const LAYER_BYTES = CHUNK_EDGE * CHUNK_EDGE;
const MASK_BYTES = 4 * PLANES;
const LARGEST_BODY = MASK_BYTES + PLANES * CHUNK_EDGE * LAYER_BYTES;
const WIRE_FORMAT = 1;
const COMPACT_FORMAT = 5;
const SURFACES_FORMAT = 6;

/** The 32³ cells of one chunk in one channel. */
export class Chunk {
  /** Four planes, to be read with `indexInChunk`. A plane that never held anything is absent, and all zeros. */
  readonly planes = new Array<Uint8Array | undefined>(PLANES).fill(undefined);
  // Kept so that a delta costs only the layers that it touches.
  readonly #layerHashes = new BigUint64Array(PLANES * CHUNK_EDGE);
  #checksum = 0n;

  constructor(readonly position: Point) {}

  get checksum(): bigint {
    return this.#checksum;
  }

  /** Applies `ChunkData.data`, and returns a mask of the layers that it touched. If it throws, nothing has changed. */
  apply(data: Uint8Array): number {
    if (data.length === 0) return 0;
    const masks = data[0] === COMPACT_FORMAT ? applyCompact(data.subarray(1), this.planes) : this.#add(data);
    masks.forEach((mask, plane) => {
      for (const y of bitsOf(mask)) this.#rehash(plane, y);
    });
    return masks.reduce((all, mask) => all | mask) >>> 0;
  }

  #layer(plane: number, y: number): Uint8Array {
    const cells = (this.planes[plane] ??= new Uint8Array(CHUNK_EDGE * LAYER_BYTES));
    return cells.subarray(y * LAYER_BYTES, (y + 1) * LAYER_BYTES);
  }

  #add(data: Uint8Array): number[] {
    const tide = data[0] === SURFACES_FORMAT ? new Tide(data, this.planes) : undefined;
    const { masks, layers } = unpack(tide?.rest ?? data);
    const moved = tide?.apply() ?? 0;
    let offset = 0;
    masks.forEach((mask, plane) => {
      for (const y of bitsOf(mask)) {
        const layer = this.#layer(plane, y);
        for (let i = 0; i < LAYER_BYTES; i++) layer[i] += layers[offset++];
      }
    });
    return masks.map((mask, plane) => (plane < 2 ? mask | moved : mask));
  }

  #rehash(plane: number, y: number): void {
    const layer = this.#layer(plane, y);
    let anyBits = 0;
    for (let i = 0; i < LAYER_BYTES && anyBits === 0; i++) anyBits = layer[i];
    const seed = CHUNK_EDGE * plane + y;
    const hash = anyBits === 0 ? 0n : hashOfLayer(layer, BigInt(seed));
    this.#checksum ^= this.#layerHashes[seed] ^ hash;
    this.#layerHashes[seed] = hash;
  }
}

/** As `apply`, but damaged data gives nothing. */
export function tryToApply(chunk: Chunk, data: Uint8Array): number | undefined {
  try {
    return chunk.apply(data);
  } catch (error) {
    if (error instanceof Malformed) return undefined;
    throw error;
  }
}

function bitsOf(mask: number): number[] {
  const bits = [];
  for (let bit = 0; bit < 32; bit++) if ((mask >>> bit) & 1) bits.push(bit);
  return bits;
}

function unpack(data: Uint8Array): { masks: number[]; layers: Uint8Array } {
  if (data.length === 0) return { masks: [0, 0, 0, 0], layers: data };
  if (data[0] !== WIRE_FORMAT) throw new Malformed("chunk data is in an unknown format");
  const body = decompress(data.subarray(1));
  const view = new DataView(body.buffer);
  const masks = Array.from({ length: PLANES }, (_, plane) => view.getUint32(4 * plane, true));
  if (body.length !== MASK_BYTES + LAYER_BYTES * masks.flatMap(bitsOf).length) {
    throw new Malformed("chunk data does not hold the layers that its masks name");
  }
  return { masks, layers: body.subarray(MASK_BYTES) };
}

const scratch = new Uint8Array(LARGEST_BODY);

/** Block by block, so that a frame which swells beyond any chunk is stopped early. Valid until the next call. */
function decompress(zstdFrame: Uint8Array): Uint8Array {
  let size = 0;
  try {
    new Decompress((block) => {
      scratch.set(block, size);
      size += block.length;
    }).push(zstdFrame, true);
  } catch (error) {
    throw new Malformed(`chunk data is damaged: ${messageOf(error)}`);
  }
  return scratch.subarray(0, size);
}
