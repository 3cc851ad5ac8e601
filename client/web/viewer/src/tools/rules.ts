// What the server would refuse, as far as its Welcome and the mirror tell.
import { AXES, intersection, pointsIn, protocol, type Region, regionOf } from "@cairn/client";

import { figure } from "../ui/figures.js";
import { volumeOf } from "../world/region.js";
import type { Edit } from "./edit.js";
import type { Site } from "./site.js";

/** Why a click would do nothing. */
export interface Obstacle {
  why: string;
  /** What is in the way, if that is a region. */
  place?: Region;
}

export const NOT_CONNECTED = "There is no connection to the server.";
export const ONLY_LOOKS = "A viewer's token cannot edit. The Viewer button takes another.";

export function isForbidden(material: protocol.Material, { role }: Pick<protocol.Welcome, "role">): boolean {
  return material.restricted && role !== protocol.Role.OPERATOR;
}

/** Whether all of a region is. The server has the last word on one that is partly within reach. */
export function isOutOfReach({ low, high }: Region, { welcome, eyes }: Site): boolean {
  const reach = welcome.limits?.reach ?? 0;
  if (reach === 0) return false;
  return (
    !eyes || Math.hypot(...AXES.map((axis) => Math.max(low[axis] - eyes[axis], eyes[axis] - high[axis] - 1, 0))) > reach
  );
}

export function obstacleTo(edit: Edit, site: Site): Obstacle | undefined {
  const { role, limits, protectedRegions } = site.welcome;
  if (edit.kind === "takeOver") return undefined;
  const [size, limit] = [sizeOf(edit), limits?.cellsPerEdit ?? 0];
  if (limit > 0 && size > limit) {
    return { why: `That is ${figure(size)} cells, and the server takes ${figure(limit)} in one edit.` };
  }
  if (role === protocol.Role.OPERATOR) return undefined;
  if (isOutOfReach(edit.region, site)) {
    const advice = site.welcome.scripted ? "You have no avatar." : "Choose Walk.";
    return {
      why: site.eyes ? "That is out of reach. Walk closer." : `Here you edit only what you can reach. ${advice}`,
    };
  }
  const place = protectedRegions.map(regionOf).find((region) => intersection(region, edit.region));
  if (place) return { why: "That reaches into a protected region, which only operators may edit.", place };
  if (edit.kind === "ignite") return threatTo(site, edit.region, "light", ({ flammability }) => flammability > 0);
  if (edit.kind === "explode") return threatTo(site, edit.region, "blast near", ({ anchor }) => !anchor);
  if (edit.kind === "loosen") return threatTo(site, edit.region, "loosen", ({ anchor }) => !anchor);
  return undefined;
}

function sizeOf(edit: Edit): number {
  if (edit.kind === "set") return edit.cells.length;
  return edit.kind === "spawn" ? edit.particles : volumeOf(edit.region);
}

function threatTo(
  site: Site,
  region: Region,
  deed: string,
  isAtRisk: (material: protocol.Material) => boolean,
): Obstacle | undefined {
  for (const cell of pointsIn(region)) {
    const { material } = site.at(cell);
    if (!material.restricted || !isAtRisk(material)) continue;
    return { why: `Only operators may ${deed} ${material.name}.`, place: { low: cell, high: cell } };
  }
  return undefined;
}
