import type { Point, Region } from "@cairn/client";

import { isBlock, isLiquid, isOpen, type Shape } from "../mesh/looks.js";
import { grown } from "./region.js";

const MOST_COLUMNS_TRIED = 64;

/** Open cells by the blocks of a region, in columns picked by chance. A structure's box is mostly air. */
export function placesForDust(region: Region, most: number, shapeAt: (cell: Point) => Shape): Point[] {
  const { low, high } = region;
  const along = (axis: "x" | "z") => low[axis] + Math.floor(Math.random() * (high[axis] - low[axis] + 1));
  // Dust sifts from what hangs. A wall or a tower has only its top to shed it from.
  const [undersides, tops]: Point[][] = [[], []];
  for (let tried = 0; tried < MOST_COLUMNS_TRIED && undersides.length < most; tried++) {
    const [x, z] = [along("x"), along("z")];
    const shape = (y: number) => shapeAt({ x, y, z });
    let y = high.y;
    while (y >= low.y && !isBlock(shape(y))) y--;
    if (y < low.y) continue;
    if (isOpen(shape(y + 1))) tops.push({ x, y: y + 1, z });
    while (y >= low.y && isBlock(shape(y))) y--;
    if (isOpen(shape(y))) undersides.push({ x, y, z });
  }
  return [...undersides, ...tops.sort((a, b) => b.y - a.y)].slice(0, most);
}

/** The highest cell of liquid under the middle, sides or corners of a region, or just around them. */
export function liquidBy(region: Region, shapeAt: (cell: Point) => Shape): Point | undefined {
  const { low, high } = grown(region, 1);
  const across = (axis: "x" | "z") => [(low[axis] + high[axis]) >> 1, low[axis], high[axis]];
  const columns = across("x").flatMap((x) => across("z").map((z) => ({ x, z })));
  for (let y = high.y; y >= low.y - 1; y--) {
    const column = columns.find(({ x, z }) => isLiquid(shapeAt({ x, y, z })));
    if (column) return { ...column, y };
  }
  return undefined;
}
