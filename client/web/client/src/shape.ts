import type { Chunk } from "./chunk.js";
import { AXES, CHUNK_EDGE, cellsOfChunk, chunkOf, indexInChunk, keyOf, type Point, pointFrom } from "./geometry.js";

/** The cells of a shape in one chunk of it, cut down to the shape's size. */
export interface ShapePart {
  /** Its first cell, in the shape. */
  low: Point;
  size: Point;
  /** In both planes x runs fastest, then z, then y. */
  materials: Uint8Array;
  variants: Uint8Array;
}

/** A body's blocks. Block (i, j, k) fills it from the point (i, j, k) to (i + 1, j + 1, k + 1). It never changes. */
export class BodyShape {
  readonly #byChunk: Map<string, ShapePart>;

  constructor(
    /** All blocks are from 0 to one less than this. */
    readonly size: Point,
    /** Of mass. */
    readonly centre: Point,
    readonly weight: number,
    readonly parts: readonly ShapePart[],
  ) {
    this.#byChunk = new Map(parts.map((part) => [keyOf(chunkOf(part.low)), part]));
  }

  /** Air where it has no block. */
  cell(position: Point): { material: number; variant: number } {
    const part = this.#byChunk.get(keyOf(chunkOf(position)));
    if (!part || AXES.some((axis) => position[axis] >= this.size[axis])) return { material: 0, variant: 0 };
    const { low, size } = part;
    const index = ((position.y - low.y) * size.z + position.z - low.z) * size.x + position.x - low.x;
    return { material: part.materials[index], variant: part.variants[index] };
  }
}

/** Most bodies are small, and thousands of whole chunks would take over 100 MB. */
export function partOf({ position, planes }: Chunk, sizeOfShape: Point): ShapePart {
  const { low } = cellsOfChunk(position);
  const size = pointFrom((axis) => Math.max(Math.min(sizeOfShape[axis] - low[axis], CHUNK_EDGE), 0));
  const [materials, variants] = [planes[0], planes[2]].map((plane) => {
    const cut = new Uint8Array(size.x * size.y * size.z);
    for (let y = 0, to = 0; plane && y < size.y; y++) {
      for (let z = 0; z < size.z; z++) {
        const row = indexInChunk({ x: 0, y, z });
        for (let x = 0; x < size.x; x++) cut[to++] = plane[row + x];
      }
    }
    return cut;
  });
  return { low, size, materials, variants };
}
