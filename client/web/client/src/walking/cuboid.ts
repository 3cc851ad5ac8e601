// Lengths in this folder are whole numbers of points. They outgrow 32 bits, so no bit operator may touch them.
import { AXES, type Point, pointFrom, type Region } from "../geometry.js";

export const POINTS_PER_CELL = 4096;

/** An upright box of points. `high` is just beyond it. */
export interface Cuboid {
  low: Point;
  high: Point;
}

export const ZERO: Readonly<Point> = Object.freeze({ x: 0, y: 0, z: 0 });

export const sum = (a: Point, b: Point): Point => ({ x: a.x + b.x, y: a.y + b.y, z: a.z + b.z });
export const difference = (a: Point, b: Point): Point => ({ x: a.x - b.x, y: a.y - b.y, z: a.z - b.z });

/** As C++ divides: toward zero, and never to -0. */
export const quotient = (dividend: number, divisor: number) => Math.trunc(dividend / divisor) + 0;

/** As `llround` does, it rounds halves away from zero. */
export function inPoints(cells: Point): Point {
  return pointFrom((axis) => Math.sign(cells[axis]) * Math.round(Math.abs(cells[axis]) * POINTS_PER_CELL) + 0);
}

export function inCells(point: Point): Point {
  return pointFrom((axis) => point[axis] / POINTS_PER_CELL);
}

/** The cell that holds a point. */
export function holderOf(point: Point): Point {
  return pointFrom((axis) => Math.floor(point[axis] / POINTS_PER_CELL));
}

export function overlap(a: Cuboid, b: Cuboid): boolean {
  return AXES.every((axis) => a.low[axis] < b.high[axis] && b.low[axis] < a.high[axis]);
}

export function moved({ low, high }: Cuboid, by: Point): Cuboid {
  return { low: sum(low, by), high: sum(high, by) };
}

export function grown({ low, high }: Cuboid, by: number): Cuboid {
  return { low: pointFrom((axis) => low[axis] - by), high: pointFrom((axis) => high[axis] + by) };
}

export function cellsOf({ low, high }: Cuboid): Region {
  return { low: holderOf(low), high: holderOf(difference(high, { x: 1, y: 1, z: 1 })) };
}

export function cuboidOfCell(cell: Point): Cuboid {
  return {
    low: pointFrom((axis) => cell[axis] * POINTS_PER_CELL),
    high: pointFrom((axis) => (cell[axis] + 1) * POINTS_PER_CELL),
  };
}
