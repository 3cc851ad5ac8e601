// What the tests of the mesher share.
import { FACES, type Neighbourhood, PADDED_CELLS, paddedIndex } from "../src/mesh/grid.js";
import { type Looks, Shape } from "../src/mesh/looks.js";
import { type Surface, UNITS_PER_CELL } from "../src/mesh/quads.js";
import type { ScaleName } from "../src/mesh/scales.js";
import { Subject } from "../src/mesh/subject.js";

export const [STONE, SAND, GLASS, WATER, SMOKE, OIL, LAVA] = [1, 2, 3, 4, 5, 6, 7];
export const looks: Looks = {
  shapes: [Shape.Empty, Shape.Solid, Shape.Powder, Shape.Glass, Shape.Liquid, Shape.Gas, Shape.Liquid, Shape.Molten],
  colours: [0, 0x808080, 0xd0c080, 0xc0e0ff, 0x2060d0, 0x303030, 0x403010, 0xff5010],
  glows: [0, 0, 0, 0, 0, 0, 0, 0],
  palette: [0xff0000],
  oozes: [],
};

export interface Box {
  low: number[];
  size?: number[];
  material: number;
  level?: number;
  variant?: number;
  burn?: number;
  flow?: number[];
}

export function subjectOf(boxes: Box[], scale?: ScaleName, floor = -Infinity, hasBodies = true): Subject {
  const plane = () => new Uint8Array(PADDED_CELLS);
  const cells: Neighbourhood = {
    material: plane(),
    level: plane(),
    variant: plane(),
    burn: plane(),
    readings: [plane(), plane()],
    floor,
    flow: boxes.some(({ flow }) => flow) ? [0, 1, 2].map(() => new Int8Array(PADDED_CELLS)) : undefined,
    particles: new Map(),
    hasBodies,
  };
  for (const { low, size = [1, 1, 1], ...values } of boxes) {
    const [east, top, south] = low.map((start, axis) => Math.min(start + size[axis], 33));
    for (let y = low[1]; y < top; y++) {
      for (let z = low[2]; z < south; z++) {
        const row = [paddedIndex(low[0], y, z), paddedIndex(east, y, z)];
        cells.flow?.forEach((speeds, axis) => speeds.fill(values.flow?.[axis] ?? 0, ...row));
        for (const name of ["material", "level", "variant", "burn"] as const) {
          cells[name].fill(values[name] ?? 0, ...row);
        }
      }
    }
  }
  return new Subject(cells, looks, scale);
}

export function quadsOf(surface: Surface | undefined) {
  if (!surface) return [];
  const { corners, colours, details, currents } = surface;
  return Array.from({ length: corners.length / 16 }, (_, quad) => {
    const firsts = [0, 4, 8, 12].map((offset) => 16 * quad + offset);
    return {
      face: FACES[details[firsts[0]]],
      colour: (colours[firsts[0]] << 16) | (colours[firsts[0] + 1] << 8) | colours[firsts[0] + 2],
      points: firsts.map((at) => [0, 1, 2].map((axis) => corners[at + axis] / UNITS_PER_CELL)),
      rises: firsts.map((at) => corners[at + 3] / UNITS_PER_CELL),
      currents: firsts.map((at) => [0, 1, 2, 3].map((part) => currents?.[at + part] ?? 0)),
      openness: firsts.map((at) => details[at + 1]),
    };
  });
}
