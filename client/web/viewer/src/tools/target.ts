import type { Point } from "@cairn/client";

import { FULL_LEVEL } from "../world/materials.js";
import { type Hit, pick } from "../world/pick.js";
import { isBlock, isLiquid, type Site } from "./site.js";
import type { ToolName } from "./tool.js";

/** The cell that a tool works on, along a ray. */
export function targetOf(tool: ToolName, ray: { origin: Point; direction: Point }, site: Site): Hit | undefined {
  return pick(ray.origin, ray.direction, site.visible, (cell) => stops(tool, cell, site));
}

function stops(tool: ToolName, cell: Point, site: Site): boolean {
  const contents = site.at(cell);
  if (isBlock(contents) || (tool === "ignite" && contents.material.flammability > 0)) return true;
  if (!isLiquid(contents) || tool === "place" || tool === "ooze") return false;
  // Whoever digs, lights or blasts wet ground means the ground.
  const isFilm = contents.level < FULL_LEVEL / 2 && isBlock(site.at({ ...cell, y: cell.y - 1 }));
  return !isFilm || tool === "look" || tool === "pour";
}
