import { type CellToSet, type Client, pointFrom, pointsIn, protocol, type Region } from "@cairn/client";

import { isBlock, Shape } from "./mesh/looks.js";
import type { View } from "./view.js";
import { brushAt } from "./world/brush.js";
import type { Hit } from "./world/pick.js";

export type ToolName = "look" | "place" | "dig" | "pour" | "ignite" | "explode";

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

export function planFor({ name, size, material }: Tool, hit: Hit, client: Client, view: View): Plan | undefined {
  const { visible } = view;
  if (!visible || name === "look") return undefined;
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
