import { AXES, type Point, type ShapePart } from "@cairn/client";

import { meshBlocks } from "./blocks.js";
import { EDGE, type Neighbourhood, PADDED_CELLS, paddedIndex } from "./grid.js";
import type { Looks } from "./looks.js";
import { QuadWriter, type Surface } from "./quads.js";
import { Subject } from "./subject.js";

/** The faces of one part of a body, in cells from `low` in its shape. */
export interface PartMesh {
  low: Point;
  opaque?: Surface;
  clear?: Surface;
}

// One set serves for all, since a tick may bring a thousand small shapes.
const [material, variant, blank] = [0, 1, 2].map(() => new Uint8Array(PADDED_CELLS));
const cells: Neighbourhood = {
  material,
  variant,
  level: blank,
  burn: blank,
  readings: [],
  floor: -Infinity,
  particles: new Map(),
  hasBodies: false,
};

/** Meshes each part of a body as a chunk of blocks, so that it looks as it did in the world. */
export function meshShape(parts: readonly ShapePart[], looks: Looks): PartMesh[] {
  return parts.map(({ low }) => {
    material.fill(0);
    variant.fill(0);
    for (const other of parts) copyNear(low, other);
    const [opaque, clear] = [new QuadWriter(), new QuadWriter()];
    meshBlocks(new Subject(cells, looks), undefined, opaque, clear);
    return { low, opaque: opaque.finish(), clear: clear.finish() };
  });
}

/** Copies what a part has of the chunk at `origin` and its border. */
function copyNear(origin: Point, { low, size, materials, variants }: ShapePart): void {
  if (AXES.some((axis) => Math.abs(low[axis] - origin[axis]) > EDGE)) return;
  const [east, up, south] = AXES.map((axis) => {
    const shift = low[axis] - origin[axis];
    return { shift, first: Math.max(-1 - shift, 0), end: Math.min(EDGE + 1 - shift, size[axis]) };
  });
  for (let y = up.first; y < up.end; y++) {
    for (let z = south.first; z < south.end; z++) {
      const [from, to] = [(y * size.z + z) * size.x, paddedIndex(east.shift, y + up.shift, z + south.shift)];
      for (let x = east.first; x < east.end; x++) {
        material[to + x] = materials[from + x];
        variant[to + x] = variants[from + x];
      }
    }
  }
}
