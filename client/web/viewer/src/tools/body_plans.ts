// What the tools that make and move bodies would do.
import { AXES, contains, type Point, pointFrom, pointsIn, type Region } from "@cairn/client";

import { brushAt } from "../world/brush.js";
import type { Ray } from "../world/pick.js";
import { centreOf } from "../world/region.js";
import { futile, type Plan } from "./plan.js";
import { isForbidden } from "./rules.js";
import { isBlock, isStandIn, type Site } from "./site.js";
import type { Target } from "./target.js";
import type { Tool } from "./tool.js";

// In cells, and cells a second.
const LONGEST_THROW = 24;
const THROWING_SPEED = 40;
const FASTEST_TAKEN = 59;
// In radians a second.
const THROWING_SPIN = 4;

const lengthOf = ({ x, y, z }: Point) => Math.hypot(x, y, z);
const scaled = (vector: Point, by: number) => pointFrom((axis) => vector[axis] * by);

export function loosen({ size }: Tool, target: Target, site: Site): Plan {
  const region = brushAt(target, size, "into", site.visible);
  const blocks = region ? [...pointsIn(region)].map((cell) => site.at(cell)).filter(isBlock) : [];
  if (!region || blocks.length === 0) return futile("There is nothing here to cut loose.", region);
  if (blocks.some((block) => !block.material.anchor && !isStandIn(block))) return { edit: { kind: "loosen", region } };
  const why = blocks.some(isStandIn) ? "That is loose already." : `Nothing can move ${blocks[0].material.name}.`;
  return futile(why, region);
}

export function launch({ size, material: id }: Tool, target: Target, site: Site): Plan {
  const material = site.welcome.materials.find((each) => each.id === id);
  if (!material || id === 0) return futile("This world has no material for that tool.");
  if (isForbidden(material, site.welcome)) return futile(`Only operators may throw ${material.name}.`);
  const goal = pointFrom((axis) => target.ray.origin[axis] + target.distance * target.ray.direction[axis]);
  const region = startOfThrow(goal, target, size, site);
  if (!region) return futile("There is no room to throw from. Try a smaller size, or another side.");

  const start = centreOf(region);
  const way = pointFrom((axis) => goal[axis] - start[axis]);
  const seconds = lengthOf(way) / THROWING_SPEED;
  const aimed = scaled(way, 1 / seconds);
  aimed.y += (site.welcome.gravity * seconds) / 2;
  const velocity = scaled(aimed, Math.min(FASTEST_TAKEN / lengthOf(aimed), 1));
  const spin = scaled({ x: way.z, y: 0, z: -way.x }, THROWING_SPIN / lengthOf(way));
  return { edit: { kind: "launch", region, material: id, velocity, spin, target: target.cell } };
}

/** The furthest clear cube back along the ray, within the world and well short of the camera. */
function startOfThrow(goal: Point, { ray, distance }: Target, size: number, site: Site): Region | undefined {
  for (let back = Math.min(LONGEST_THROW + size, 0.6 * distance); back >= size / 2 + 1; back -= Math.max(size / 4, 1)) {
    const low = pointFrom((axis) => Math.round(goal[axis] - back * ray.direction[axis] - size / 2));
    const region = { low, high: pointFrom((axis) => low[axis] + size - 1) };
    if (!contains(site.bounds, region.low) || !contains(site.bounds, region.high)) continue;
    if (!holdsBlock(region, site)) return region;
  }
  return undefined;
}

function holdsBlock(region: Region, site: Site): boolean {
  for (const cell of pointsIn(region)) if (isBlock(site.at(cell))) return true;
  return false;
}

export function push({ size: speed }: Tool, { cell, onBody, ray }: Target): Plan {
  if (!onBody) return futile("Only a piece that is moving or afloat can be pushed.");
  const { body, point } = onBody;
  const impulse = scaled(awayFromCamera(ray), body.shape.weight * speed);
  return { edit: { kind: "push", region: { low: cell, high: cell }, body: body.id, impulse, at: point } };
}

/** Never downward, or a camera above a raft would only duck it. */
function awayFromCamera({ direction }: Ray): Point {
  const way = { x: direction.x, y: Math.max(direction.y, 0), z: direction.z };
  return AXES.some((axis) => way[axis] !== 0) ? scaled(way, 1 / lengthOf(way)) : pointFrom((axis) => direction[axis]);
}
