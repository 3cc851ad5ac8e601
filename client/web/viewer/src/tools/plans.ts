import { AXES, contains, type Ooze, type Point, pointFrom, pointsIn, protocol, type Region } from "@cairn/client";

import { brushAt } from "../world/brush.js";
import { FULL_LEVEL } from "../world/materials.js";
import type { Hit } from "../world/pick.js";
import { grown } from "../world/region.js";
import { launch, loosen, push } from "./body_plans.js";
import { futile, type Plan } from "./plan.js";
import { isForbidden, obstacleTo, ONLY_LOOKS } from "./rules.js";
import { isAir, isBlock, isParticle, type Site } from "./site.js";
import type { Target } from "./target.js";
import { particlesFor, type Tool } from "./tool.js";

// Thinner water puts nothing out.
const LEAST_QUENCHING_LEVEL = 8;
const BESIDE_AND_ABOVE = [
  { x: 1, y: 0, z: 0 },
  { x: -1, y: 0, z: 0 },
  { x: 0, y: 0, z: 1 },
  { x: 0, y: 0, z: -1 },
  { x: 0, y: 1, z: 0 },
];
const OUTSIDE = "That is outside the world.";

const capital = (name: string) => name.charAt(0).toUpperCase() + name.slice(1);
const distance = (a: Point, b: Point) => Math.hypot(...AXES.map((axis) => a[axis] - b[axis]));
const cellRegion = (cell: Point) => ({ low: cell, high: cell });

export function planFor(tool: Tool, hit: Target | undefined, site: Site): Plan {
  // Who may use an action is for the server to say.
  if (site.welcome.role === protocol.Role.VIEWER && tool.name !== "aim") return futile(ONLY_LOOKS);
  if (tool.name === "look") return futile("Look changes nothing. Choose another tool to edit.");
  const isOnSomething = hit && contains(site.visible, hit.cell);
  if (!isOnSomething && site.loading) return futile("Nothing is here yet. The world is still loading.");
  if (!hit) return futile("There is nothing here. Aim at the world.");
  if (!isOnSomething && contains(site.bounds, hit.cell)) return futile("That is out of range. Move closer.");
  if (tool.name === "aim") return isOnSomething ? { action: tool.action ?? "", cell: hit.cell } : futile(OUTSIDE);

  const plan = PLANNERS[tool.name](tool, hit, site);
  const obstacle = plan.edit && obstacleTo(plan.edit, site);
  return obstacle ? { obstacle, brush: plan.edit.region } : plan;
}

const PLANNERS = { place: add, pour: add, dig, ignite, explode, ooze, loosen, throw: launch, push };

function add({ size, material: id }: Tool, hit: Hit, site: Site): Plan {
  const region = brushAt(hit, size, "onto", site.bounds);
  if (!region) return futile(OUTSIDE);
  const material = site.welcome.materials.find((each) => each.id === id);
  if (!material || id === 0) return futile("This world has no material for that tool.", region);
  if (isForbidden(material, site.welcome)) return futile(`Only operators may place ${material.name}.`, region);
  const free = [...pointsIn(region)].filter((cell) => !isBlock(site.at(cell)));
  if (free.length === 0) return futile(noRoom(region, site), region);
  const changed = free.filter((cell) => site.at(cell).material.id !== id || site.at(cell).level < FULL_LEVEL);
  if (changed.length === 0) return futile(`That is full of ${material.name} already.`, region);
  const isHidden = !changed.some((cell) => contains(site.visible, cell));
  const cells = changed.map((position) => ({ position, material: id }));
  return { edit: { kind: "set", region, cells }, remark: isHidden ? "It goes where the view is cut away." : undefined };
}

function noRoom({ low, high }: Region, { visible }: Site): string {
  const isInView = contains(visible, low) || contains(visible, high);
  return isInView ? "There is no room: blocks are in the way." : "There is no room: the cutaway hides blocks there.";
}

function dig({ size }: Tool, hit: Hit, site: Site): Plan {
  const region = brushAt(hit, size, "into", site.visible);
  const filled = region ? [...pointsIn(region)].filter((cell) => !isAir(site.at(cell))) : [];
  if (!region || filled.length === 0) return futile("There is nothing here to dig.", region);
  // One restricted cell in the brush would have the whole edit refused.
  const isSpared = (cell: Point) => isForbidden(site.at(cell).material, site.welcome);
  const cells = filled.filter((cell) => !isSpared(cell)).map((position) => ({ position, material: 0 }));
  const spared = [hit.cell, ...filled].find(isSpared);
  const name = spared && site.at(spared).material.name;
  if (name && cells.length === 0) return futile(`Only operators may dig ${name}.`, region);
  return { edit: { kind: "set", region, cells }, remark: name && `The ${name} stays: only operators may dig it.` };
}

function ignite({ size }: Tool, hit: Hit, site: Site): Plan {
  const region = brushAt(hit, size, "into", site.visible);
  if (!region) return futile("There is nothing here to light.");
  const fuel = [...pointsIn(region)].filter((cell) => site.at(cell).material.flammability > 0);
  if (fuel.length === 0) return futile(`${capital(site.at(hit.cell).material.name)} does not burn.`, region);
  const unlit = fuel.filter((cell) => site.at(cell).burn === 0);
  if (unlit.length === 0) return futile("That is alight already.", region);
  const isDoused = unlit.every((cell) => isWet(cell, site));
  return { edit: { kind: "ignite", region }, remark: isDoused ? "It is wet, so the fire will go out." : undefined };
}

/** Welcome does not say what quenches, so water is known by name. */
function isWet(cell: Point, site: Site): boolean {
  return BESIDE_AND_ABOVE.some((step) => {
    const { material, level } = site.at(pointFrom((axis) => cell[axis] + step[axis]));
    return material.name === "water" && level >= LEAST_QUENCHING_LEVEL;
  });
}

function explode({ size: radius }: Tool, { cell: centre }: Hit, site: Site): Plan {
  if (!contains(site.visible, centre)) return futile("There is nothing here to blast.");
  const region = grown(cellRegion(centre), radius);
  for (const cell of pointsIn(region)) {
    const contents = site.at(cell);
    if (!isBlock(contents) || contents.material.anchor || distance(cell, centre) >= radius + 0.5) continue;
    return { edit: { kind: "explode", region, centre, radius } };
  }
  return futile(`A blast cannot break ${site.at(centre).material.name}, and nothing else is in reach.`, region);
}

function ooze({ size, material }: Tool, hit: Hit, site: Site): Plan {
  if (isParticle(site.at(hit.cell))) return takeOver(hit.cell, site);
  const region = brushAt(hit, 1, "onto", site.bounds);
  if (!region) return futile(OUTSIDE);
  if (isBlock(site.at(region.low))) return futile(noRoom(region, site), region);
  return { edit: { kind: "spawn", region, material, particles: particlesFor(size) } };
}

function takeOver(particle: Point, site: Site): Plan {
  // A particle does not say whose it is, so the nearest head will have to do.
  const distanceTo = ({ head }: Ooze) => distance(head, particle);
  const alike = site.oozes.filter(({ material }) => material === site.at(particle).material.id);
  const nearest = alike.sort((a, b) => distanceTo(a) - distanceTo(b)).at(0);
  if (!nearest) return futile("The head of that ooze is out of range.");
  const region = cellRegion(nearest.head);
  if (nearest.id === site.drivenOoze) return futile("You are driving that ooze already.", region);
  return { edit: { kind: "takeOver", region, ooze: nearest.id } };
}
