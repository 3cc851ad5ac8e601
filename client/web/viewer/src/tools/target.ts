import { contains, type Point, pointFrom } from "@cairn/client";

import { FULL_LEVEL } from "../world/materials.js";
import { distanceTo, type Hit, pick, type Ray } from "../world/pick.js";
import { type BodyHit, pickBody } from "../world/pick_body.js";
import { isBlock, isLiquid, isStandIn, type Site } from "./site.js";
import type { ToolName } from "./tool.js";

export interface Target extends Hit {
  ray: Ray;
  distance: number;
  /** Only for Throw, Push and actions. The other tools edit cells, and so reach a body by its stand-ins. */
  onBody?: BodyHit;
}

const cellOf = (point: Point) => pointFrom((axis) => Math.floor(point[axis]));

/** The cell that a tool works on, along a ray. */
export function targetOf(tool: ToolName, ray: Ray, site: Site): Target | undefined {
  // A swimmer means what is beyond the liquid.
  const isSwimming = site.eyes !== undefined && isLiquid(site.at(cellOf(ray.origin)));
  const isTarget = (cell: Point): boolean => stops(tool, cell, site) && !(isSwimming && isLiquid(site.at(cell)));
  const hit = pick(ray.origin, ray.direction, site.visible, isTarget);
  const target = hit && { ...hit, ray, distance: distanceTo(hit, ray) };
  if (!seesBodies(tool)) return target;
  const onBody = pickBody(ray, site.bodies, (point) => contains(site.visible, cellOf(point)));
  if (!onBody || (target && target.distance < onBody.distance)) return target;
  return { cell: cellOf(onBody.point), normal: { x: 0, y: 1, z: 0 }, ray, distance: onBody.distance, onBody };
}

export const seesBodies = (tool: ToolName) => tool === "throw" || tool === "push" || tool === "aim";

function stops(tool: ToolName, cell: Point, site: Site): boolean {
  const contents = site.at(cell);
  if (seesBodies(tool) && isStandIn(contents)) return false;
  if (isBlock(contents) || (tool === "ignite" && contents.material.flammability > 0)) return true;
  if (!isLiquid(contents) || tool === "place" || tool === "ooze" || tool === "loosen" || tool === "push") return false;
  // Whoever digs, lights or blasts wet ground means the ground.
  const isFilm = contents.level < FULL_LEVEL / 2 && isBlock(site.at({ ...cell, y: cell.y - 1 }));
  return !isFilm || tool === "look" || tool === "pour" || tool === "aim";
}
