/** A cell or a chunk. y is up. */
export interface Point {
  x: number;
  y: number;
  z: number;
}

/** Both corners are included. */
export interface Region {
  low: Point;
  high: Point;
}

export const CHUNK_EDGE = 32;
export const AXES = ["x", "y", "z"] as const;
export type Axis = (typeof AXES)[number];

export function pointFrom(along: (axis: Axis) => number): Point {
  return { x: along("x"), y: along("y"), z: along("z") };
}

export function chunkOf(cell: Point): Point {
  return { x: cell.x >> 5, y: cell.y >> 5, z: cell.z >> 5 };
}

export function cellsOfChunk(chunk: Point): Region {
  return {
    low: pointFrom((axis) => chunk[axis] * CHUNK_EDGE),
    high: pointFrom((axis) => (chunk[axis] + 1) * CHUNK_EDGE - 1),
  };
}

/** Where a cell lies in each plane of its chunk. */
export function indexInChunk(cell: Point): number {
  return ((cell.y & 31) << 10) | ((cell.z & 31) << 5) | (cell.x & 31);
}

/** A point as a key for a Map. */
export function keyOf(point: Point): string {
  return `${point.x},${point.y},${point.z}`;
}

/** The region between two opposite corners. Protobuf may leave out a corner, which is then the origin. */
export function regionOf(corners: { low?: Point; high?: Point } = {}): Region {
  const ends = (axis: Axis) => [corners.low?.[axis] ?? 0, corners.high?.[axis] ?? 0];
  return { low: pointFrom((axis) => Math.min(...ends(axis))), high: pointFrom((axis) => Math.max(...ends(axis))) };
}

export function contains(region: Region, point: Point): boolean {
  return AXES.every((axis) => region.low[axis] <= point[axis] && point[axis] <= region.high[axis]);
}

export function intersection(a: Region, b: Region): Region | undefined {
  const low = pointFrom((axis) => Math.max(a.low[axis], b.low[axis]));
  const high = pointFrom((axis) => Math.min(a.high[axis], b.high[axis]));
  return AXES.every((axis) => low[axis] <= high[axis]) ? { low, high } : undefined;
}

export function* pointsIn({ low, high }: Region): Generator<Point> {
  for (let y = low.y; y <= high.y; y++) {
    for (let z = low.z; z <= high.z; z++) {
      for (let x = low.x; x <= high.x; x++) yield { x, y, z };
    }
  }
}
