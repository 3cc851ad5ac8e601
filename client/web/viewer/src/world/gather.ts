import {
  cellsOfChunk,
  type CellToSet,
  contains,
  indexInChunk,
  intersection,
  type Mirror,
  type Point,
  pointsIn,
  type Region,
} from "@cairn/client";

import { type Neighbourhood, PADDED_CELLS, paddedIndex } from "../mesh/grid.js";
import { isBlock, type Looks, Shape } from "../mesh/looks.js";
import { FULL_LEVEL } from "./materials.js";
import { chunksOf, grown } from "./region.js";
import { isStirred } from "./stirring.js";

/** Copies a chunk and its border. What lies outside `visible` becomes air, so a cutaway gets solid faces. */
export function gather(
  chunk: Point,
  visible: Region,
  cells: Mirror,
  readings?: Mirror,
  flow?: Mirror,
): Omit<Neighbourhood, "particles" | "hasBodies"> {
  const origin = cellsOfChunk(chunk).low;
  const wanted = intersection(grown(cellsOfChunk(chunk), 1), visible);
  const copy = (mirror: Mirror, count: number) => {
    const planes = Array.from({ length: count }, () => new Uint8Array(PADDED_CELLS));
    if (!wanted) return planes;
    for (const position of pointsIn(chunksOf(wanted))) {
      const part = intersection(wanted, cellsOfChunk(position));
      planes.forEach((target, plane) => {
        const source = mirror.chunk(position)?.planes[plane];
        if (source && part) copyCells(part, source, target, origin);
      });
    }
    return planes;
  };
  const [material, level, variant, burn] = copy(cells, 4);
  const moves = flow && wanted && [...pointsIn(chunksOf(wanted))].some((position) => isStirred(flow, position));
  return {
    material,
    level,
    variant,
    burn,
    readings: readings ? copy(readings, 2) : [],
    flow: moves ? copy(flow, 3).map((plane) => new Int8Array(plane.buffer)) : undefined,
    floor: visible.low.y - origin.y,
  };
}

/** Writes cells over what `gather` gave, as the server would set them. */
export function overwrite(
  planes: Omit<Neighbourhood, "particles" | "hasBodies">,
  chunk: Point,
  { visible, looks }: { visible: Region; looks: Looks },
  cells: Iterable<CellToSet>,
): void {
  const origin = cellsOfChunk(chunk).low;
  const wanted = intersection(grown(cellsOfChunk(chunk), 1), visible);
  if (!wanted) return;
  for (const { position, material } of cells) {
    if (!contains(wanted, position)) continue;
    const index = paddedIndex(position.x - origin.x, position.y - origin.y, position.z - origin.z);
    const shape = looks.shapes[material];
    planes.material[index] = material;
    planes.level[index] = shape === Shape.Empty || isBlock(shape) ? 0 : FULL_LEVEL;
    planes.variant[index] = planes.burn[index] = 0;
  }
}

function copyCells({ low, high }: Region, source: Uint8Array, target: Uint8Array, origin: Point): void {
  const width = high.x - low.x + 1;
  for (let y = low.y; y <= high.y; y++) {
    for (let z = low.z; z <= high.z; z++) {
      const from = indexInChunk({ x: low.x, y, z });
      const to = paddedIndex(low.x - origin.x, y - origin.y, z - origin.z);
      for (let x = 0; x < width; x++) target[to + x] = source[from + x];
    }
  }
}
