import {
  AXES,
  type CellToSet,
  type Client,
  type Ooze,
  pointFrom,
  pointsIn,
  protocol,
  type Region,
} from "@cairn/client";

import { isBlock, Shape } from "./mesh/looks.js";
import type { Driver } from "./ooze/driver.js";
import type { View } from "./view.js";
import { brushAt } from "./world/brush.js";
import type { Hit } from "./world/pick.js";

export type ToolName = "look" | "place" | "dig" | "pour" | "ignite" | "explode" | "ooze";

export interface Tool {
  name: ToolName;
  size: number;
  material: number;
}

/** What a click would do. */
export interface Plan {
  region: Region;
  /** For edits that a what-if can judge. */
  cells?: CellToSet[];
  apply(): Promise<unknown>;
}

// Enough to break stone through most of the radius.
const FORCE_PER_CELL_OF_RADIUS = 14;

/** As many as the brush has cells, so the largest brush makes the largest ooze. */
export const particlesFor = (size: number) => size ** 3;

export function planFor(tool: Tool, hit: Hit, client: Client, view: View, driver: Driver): Plan | undefined {
  const { name, size, material } = tool;
  const { visible } = view;
  if (!visible || name === "look") return undefined;
  if (name === "ooze") return planForOoze(tool, hit, client, driver);
  if (name === "explode") {
    const centre = brushAt(hit, 1, "into", visible)?.low;
    if (!centre) return undefined;
    const region = { low: pointFrom((axis) => centre[axis] - size), high: pointFrom((axis) => centre[axis] + size) };
    return { region, apply: () => client.explode(centre, size, FORCE_PER_CELL_OF_RADIUS * size) };
  }

  const adds = name === "place" || name === "pour";
  const region = adds ? brushAt(hit, size, "onto", client.bounds) : brushAt(hit, size, "into", visible);
  if (!region) return undefined;
  if (name === "ignite") return { region, apply: () => client.ignite(region) };

  // One restricted cell in the brush would have the whole edit refused.
  const isOperator = client.welcome.role === protocol.Role.OPERATOR;
  const spared = new Set(client.welcome.materials.filter((each) => each.restricted && !isOperator).map(({ id }) => id));
  const cells = [...pointsIn(region)]
    .filter((cell) => {
      const shape = view.shapeAt(cell) ?? Shape.Empty;
      return (adds ? !isBlock(shape) : shape !== Shape.Empty) && !spared.has(client.cells.byte(cell, 0));
    })
    .map((position) => ({ position, material: adds ? material : 0 }));
  if (cells.length === 0) return undefined;
  return { region, cells: name === "pour" ? undefined : cells, apply: () => client.set(cells) };
}

function planForOoze({ size, material }: Tool, hit: Hit, client: Client, driver: Driver): Plan | undefined {
  if (!client.isParticle(hit.cell)) {
    const region = brushAt(hit, 1, "onto", client.bounds);
    return region && { region, apply: () => driver.spawn(region.low, material, particlesFor(size)) };
  }
  // A particle does not say whose it is, so the nearest head will have to do.
  const distanceTo = ({ head }: Ooze) => Math.hypot(...AXES.map((axis) => head[axis] - hit.cell[axis]));
  const alike = client.oozes.filter((ooze) => ooze.material === client.cell(hit.cell).material);
  const ooze = alike.sort((a, b) => distanceTo(a) - distanceTo(b)).at(0);
  return ooze && { region: { low: ooze.head, high: ooze.head }, apply: () => driver.takeOver(ooze.id) };
}
