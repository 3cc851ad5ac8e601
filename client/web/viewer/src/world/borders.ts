import { AXES, type Chunk, keyOf, type Point, pointFrom, pointsIn } from "@cairn/client";

import { EDGE } from "../mesh/grid.js";

const STRIDES = [1, EDGE * EDGE, EDGE];
const OFFSETS = [...pointsIn({ low: pointFrom(() => -1), high: pointFrom(() => 1) })];

/** Notices which sides of a chunk changed, so that most changes leave the meshes of its neighbours alone. */
export class Borders {
  readonly #hashes = new Map<string, number[]>();

  /** The chunk at `position`, which is now `chunk`, and those neighbours that can see what changed. */
  affectedBy(position: Point, chunk: Chunk | undefined): Point[] {
    const before = this.#hashes.get(keyOf(position));
    const now = [0, 1, 2, 3, 4, 5].map((side) => (chunk ? hashOfSide(chunk, side) : 0));
    if (chunk) this.#hashes.set(keyOf(position), now);
    else this.#hashes.delete(keyOf(position));
    const changed = (side: number) => now[side] !== (before?.[side] ?? 0);
    return OFFSETS.filter((offset) =>
      AXES.every((axis, at) => offset[axis] === 0 || changed(2 * at + (offset[axis] + 1) / 2)),
    ).map((offset) => pointFrom((axis) => position[axis] + offset[axis]));
  }
}

/** Sides go -x, +x, -y, +y, -z, +z. An empty one hashes to 0. */
function hashOfSide(chunk: Chunk, side: number): number {
  const [across, alongU, alongV] = [0, 1, 2].map((turn) => STRIDES[((side >> 1) + turn) % 3]);
  const first = (side & 1) * (EDGE - 1) * across;
  return chunk.planes.reduce((total, plane) => {
    let hash = 0;
    for (let v = 0; plane && v < EDGE; v++) {
      for (let u = 0; u < EDGE; u++) {
        hash = Math.imul(hash ^ (hash >>> 15) ^ plane[first + u * alongU + v * alongV], 0x2c1b3c6d);
      }
    }
    return (Math.imul(total, 31) + hash) | 0;
  }, 0);
}
