import { cellsOfChunk, intersection, type Mirror, type Point, pointFrom, type Region } from "@cairn/client";

/** Such a world is a board for a cellular automaton, and not a landscape. */
export function isFlat({ low, high }: Region): boolean {
  return low.y === high.y;
}

/** The box around the chunks that hold something. */
export function extentOf(cells: Mirror, bounds: Region): Region | undefined {
  const filled = [...cells.chunks()].filter((chunk) => chunk.checksum !== 0n);
  const boxes = filled.map((chunk) => cellsOfChunk(chunk.position));
  const low = pointFrom((axis) => Math.min(...boxes.map((box) => box.low[axis])));
  const high = pointFrom((axis) => Math.max(...boxes.map((box) => box.high[axis])));
  return intersection({ low, high }, bounds);
}

/** The highest cell that is not air in the column of `place`. */
export function groundAt(place: Point, cells: Mirror, within: Region): Point | undefined {
  for (let y = within.high.y; y >= within.low.y; y--) {
    const cell = { x: Math.floor(place.x), y, z: Math.floor(place.z) };
    if (cells.byte(cell, 0) !== 0) return cell;
  }
  return undefined;
}
