import { AXES, type Axis, contains, type Point, pointFrom, type Region } from "@cairn/client";

import { nearestCellIn } from "./region.js";

/** Its direction has length 1. */
export interface Ray {
  origin: Point;
  direction: Point;
}

export interface Hit {
  cell: Point;
  /** Out of the face that the ray came through. */
  normal: Point;
}

/** How far along a ray is the face that it hit. */
export function distanceTo({ cell, normal }: Hit, { origin, direction }: Ray): number {
  const axis = AXES.find((each) => normal[each] !== 0) ?? "y";
  return Math.max((cell[axis] + (normal[axis] > 0 ? 1 : 0) - origin[axis]) / direction[axis] || 0, 0);
}

/** Follows a ray through `region` to the first cell that `stops` it, or else to just under the region's floor. */
export function pick(
  origin: Point,
  direction: Point,
  region: Region,
  stops: (cell: Point) => boolean,
): Hit | undefined {
  const toPlane = (axis: Axis, plane: number) => (plane - origin[axis]) / direction[axis];
  let [entry, exit] = [0, Infinity];
  let crossed: Axis = "y";
  for (const axis of AXES) {
    const ends = [region.low[axis], region.high[axis] + 1];
    if (direction[axis] === 0) {
      if (origin[axis] < ends[0] || origin[axis] >= ends[1]) return undefined;
      continue;
    }
    const distances = ends.map((plane) => toPlane(axis, plane));
    if (Math.min(...distances) > entry) [entry, crossed] = [Math.min(...distances), axis];
    exit = Math.min(exit, Math.max(...distances));
  }
  if (entry >= exit || exit === Infinity) return undefined;

  const cell = nearestCellIn(
    region,
    pointFrom((axis) => origin[axis] + direction[axis] * entry),
  );
  const leaves = (axis: Axis) =>
    direction[axis] === 0 ? Infinity : toPlane(axis, cell[axis] + (direction[axis] > 0 ? 1 : 0));
  while (contains(region, cell) && !stops(cell)) {
    crossed = AXES.reduce((first, axis) => (leaves(axis) < leaves(first) ? axis : first));
    cell[crossed] += Math.sign(direction[crossed]);
  }
  if (!contains(region, cell) && cell.y >= region.low.y) return undefined;
  return { cell, normal: pointFrom((axis) => (axis === crossed ? -Math.sign(direction[axis]) || 1 : 0)) };
}
