import { type Body, toShape, toWorld } from "../body.js";
import { intersection, pointFrom, pointsIn } from "../geometry.js";
import { type Cuboid, grown, holderOf, inCells, inPoints, overlap, POINTS_PER_CELL, ZERO } from "./cuboid.js";

const HALF_CELL = POINTS_PER_CELL / 2;

/** A body's blocks that reach into a range. Each counts as an upright cube around its centre. */
export function blocksOf(body: Body, range: Cuboid): Cuboid[] {
  const centres = grown(range, HALF_CELL);
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((corner) => {
    const end = (bit: number) => (corner & bit ? centres.high : centres.low);
    return holderOf(inPoints(toShape(body, inCells({ x: end(1).x, y: end(2).y, z: end(4).z }))));
  });
  const box = intersection(
    {
      low: pointFrom((axis) => Math.min(...corners.map((corner) => corner[axis]))),
      high: pointFrom((axis) => Math.max(...corners.map((corner) => corner[axis]))),
    },
    { low: ZERO, high: pointFrom((axis) => body.shape.size[axis] - 1) },
  );
  const blocks = [];
  for (const cell of box ? pointsIn(box) : []) {
    if (body.shape.cell(cell).material === 0) continue;
    const centre = inPoints(toWorld(body, { x: cell.x + 0.5, y: cell.y + 0.5, z: cell.z + 0.5 }));
    const cube = grown({ low: centre, high: centre }, HALF_CELL);
    if (overlap(cube, range)) blocks.push(cube);
  }
  return blocks;
}
