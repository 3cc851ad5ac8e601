import { intersection, pointFrom, type Region } from "@cairn/client";

import type { Hit } from "./pick.js";

// Its cube is the most that one what-if takes.
const WIDEST_BRUSH = 16;

/** The largest size whose cube is within the server's limit, where 0 is none. */
export function widestBrush(cellsPerEdit: number, sizeIs: "edge" | "radius"): number {
  let size = WIDEST_BRUSH;
  while (cellsPerEdit > 0 && size > 1 && (sizeIs === "edge" ? size : 2 * size + 1) ** 3 > cellsPerEdit) size--;
  return size;
}

/** A cube that rests `onto` the face that was hit, or sinks `into` it. */
export function brushAt(
  { cell, normal }: Hit,
  size: number,
  side: "onto" | "into",
  within: Region,
): Region | undefined {
  const low = pointFrom((axis) => {
    if (normal[axis] === 0) return cell[axis] - Math.floor((size - 1) / 2);
    const first = side === "onto" ? cell[axis] + normal[axis] : cell[axis];
    const growsUp = normal[axis] > 0 === (side === "onto");
    return growsUp ? first : first - size + 1;
  });
  return intersection({ low, high: pointFrom((axis) => low[axis] + size - 1) }, within);
}
