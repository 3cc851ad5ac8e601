import { CORNERS, EDGE, type Face, FACES, paddedIndex } from "./grid.js";

const SLICE = EDGE * EDGE;

export interface Rectangle {
  face: Face;
  key: number;
  /** The padded index of its first cell. */
  index: number;
  corners: number[][];
}

/** Collects cell faces, and joins those that lie side by side with equal keys into rectangles. */
export class FaceMerger {
  readonly #keys = new Int32Array(FACES.length * EDGE * SLICE);
  readonly #usedSlices = new Uint8Array(FACES.length * EDGE);

  /** `key` must not be 0. */
  add(face: Face, cell: number[], key: number): void {
    const slice = face.id * EDGE + cell[face.axis];
    this.#usedSlices[slice] = 1;
    this.#keys[slice * SLICE + cell[face.v] * EDGE + cell[face.u]] = key;
  }

  /** Leaves the merger empty. */
  drain(take: (rectangle: Rectangle) => void): void {
    this.#usedSlices.forEach((used, slice) => {
      if (!used) return;
      const keys = this.#keys.subarray(slice * SLICE, (slice + 1) * SLICE);
      for (let start = 0; start < SLICE; start++) {
        if (keys[start] !== 0) take(cutRectangle(keys, start, FACES[Math.floor(slice / EDGE)], slice % EDGE));
      }
    });
    this.#usedSlices.fill(0);
  }
}

function cutRectangle(keys: Int32Array, start: number, face: Face, depth: number): Rectangle {
  const key = keys[start];
  const u = start % EDGE;
  const v = Math.floor(start / EDGE);
  const runFrom = (first: number, most: number) => {
    let length = 0;
    while (length < most && keys[first + length] === key) length++;
    return length;
  };
  const width = runFrom(start, EDGE - u);
  let height = 0;
  for (let row = start; row < SLICE && runFrom(row, width) === width; row += EDGE) {
    keys.fill(0, row, row + width);
    height++;
  }
  const point = (alongU: number, alongV: number, outward: number) => {
    const at = [0, 0, 0];
    at[face.axis] = depth + outward;
    at[face.u] = u + alongU;
    at[face.v] = v + alongV;
    return at;
  };
  const [x, y, z] = point(0, 0, 0);
  const corners = CORNERS.map(([alongU, alongV]) => point(alongU * width, alongV * height, face.side));
  return { face, key, index: paddedIndex(x, y, z), corners };
}
