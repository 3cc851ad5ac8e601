import { FILLER_LEVEL, STAND_IN_LEVEL } from "@cairn/client";

import { EDGE, type Neighbourhood, PADDED_CELLS, PADDED_EDGE, paddedIndex, UP } from "./grid.js";
import { colourOf, isBlock, isLiquid, isOpen, type Looks, Shape } from "./looks.js";
import { colourOfShade, type ScaleName, SCALES, shadeOf } from "./scales.js";

/** Sets of shapes, with a bit for each. */
export const GASES = 1 << Shape.Gas;
export const MOLTEN = 1 << Shape.Molten;
export const LIQUIDS = (1 << Shape.Liquid) | MOLTEN;
export const STREAMS = 1 << Shape.Stream;
export const STAND_INS = 1 << Shape.StandIn;
export const POWDERS = 1 << Shape.Powder;
export const BLOCKS = (1 << Shape.Glass) | (1 << Shape.Solid) | POWDERS;
/** Stands beside the shapes, for cells of any shape that are alight. */
export const BURNING = 1 << 15;

export const FULL = 255;
/** Liquid whose velocity along y is this or less is falling. */
export const FALLING = -64;
const DEEPEST_FILM = 4;
// With this much, a cell is drawn whole and holds up what is on it, unless it is in a jet.
const NEARLY_FULL = 224;

/** Cells together with how to draw them. */
export class Subject {
  readonly #shapes = new Uint8Array(PADDED_CELLS);
  // What each row along x holds. Most rows have nothing for most passes.
  readonly #rows = new Uint16Array(PADDED_CELLS / PADDED_EDGE);

  constructor(
    readonly cells: Neighbourhood,
    readonly looks: Looks,
    readonly scale?: ScaleName,
  ) {
    // An overlay's colours must be read plainly.
    const byMaterial = Uint8Array.from(looks.shapes, (shape) => (scale && shape === Shape.Glass ? Shape.Solid : shape));
    const [shapes, { material, level, burn, hasBodies }] = [this.#shapes, cells];
    for (let row = 0, index = 0; index < PADDED_CELLS; row++) {
      let held = 0;
      for (const end = index + PADDED_EDGE; index < end; index++) {
        if (material[index] === 0) continue;
        shapes[index] = byMaterial[material[index]];
        if (isLiquid(shapes[index])) {
          if (level[index] < NEARLY_FULL) shapes[index] = this.#shapeOfPartFull(index);
          else if (this.#isInThinJet(index)) shapes[index] = Shape.Stream;
        } else if (level[index] === FILLER_LEVEL || (level[index] === STAND_IN_LEVEL && hasBodies)) {
          if (isBlock(shapes[index])) shapes[index] = Shape.StandIn;
        }
        held |= (1 << shapes[index]) | (burn[index] > 0 ? BURNING : 0);
      }
      this.#rows[row] = held;
    }
    // Particles are drawn as blobs, which do not fill their cells, and so hide nothing.
    for (const cell of [...cells.particles.values()].flat()) {
      if (cell.every((part) => part >= -1 && part <= EDGE)) shapes[paddedIndex(...cell)] = Shape.Empty;
    }
  }

  #shapeOfPartFull(index: number): Shape {
    const { material, level, floor } = this.cells;
    const [own, y] = [this.#shapes[index] as Shape, Math.floor(index / UP) - 1];
    if (y <= floor) return own;
    // What is under the border is not known.
    if (y < 0) return this.speed(index, 1) === 0 ? own : Shape.Stream;
    const below = this.looks.shapes[material[index - UP]];
    if (isBlock(below)) {
      // Lava is never mere damp, and an overlay's reading of the liquid must show.
      const isFilm = level[index] <= DEEPEST_FILM && own !== Shape.Molten && !this.isTinted(index);
      return isFilm ? Shape.Film : own;
    }
    if (isOpen(below) || (material[index - UP] === material[index] && level[index - UP] < NEARLY_FULL))
      return Shape.Stream;
    if (level[index - UP] >= NEARLY_FULL && (this.#shapes[index - UP] as Shape) === Shape.Stream) return Shape.Stream;
    // Oil at rest may lie on a cell that water only partly fills.
    return this.speed(index, 1) <= FALLING ? Shape.Stream : own;
  }

  /** A jet fills some of its cells. A thick one is left to be drawn as a body, which takes far fewer faces. */
  #isInThinJet(index: number): boolean {
    const { material, level, floor } = this.cells;
    if (!isOpen(this.shape(index - UP)) || Math.floor(index / UP) - 1 <= Math.max(floor, -1)) return false;
    const isCovered = material[index + UP] === material[index] && level[index + UP] >= NEARLY_FULL;
    return !isCovered && (this.speed(index, 0) !== 0 || this.speed(index, 2) !== 0);
  }

  /** Along one axis, in the flow channel's units. */
  speed(index: number, axis: number): number {
    return this.cells.flow ? this.cells.flow[axis][index] : 0;
  }

  shape(index: number): Shape {
    return this.#shapes[index];
  }

  /** Visits the cells that are in a set: those of the chunk, and with a `border` of 1 those around it. */
  forEach(set: number, visit: (index: number, x: number, y: number, z: number) => void, border = 0): void {
    const [shapes, { burn }] = [this.#shapes, this.cells];
    for (let y = -border; y < EDGE + border; y++) {
      for (let z = -border; z < EDGE + border; z++) {
        if ((this.#rows[(y + 1) * PADDED_EDGE + z + 1] & set) === 0) continue;
        for (let x = -border, index = paddedIndex(x, y, z); x < EDGE + border; x++, index++) {
          if (((1 << shapes[index]) | (burn[index] > 0 ? BURNING : 0)) & set) visit(index, x, y, z);
        }
      }
    }
  }

  /** Whether the overlay colours this cell. Only blocks have structural figures. */
  isTinted(index: number): boolean {
    return this.scale !== undefined && (SCALES[this.scale].channel !== "stress" || isBlock(this.shape(index)));
  }

  /** A byte that, with the material, decides the colour. */
  tint(index: number): number {
    const { readings, variant } = this.cells;
    if (!this.scale || !this.isTinted(index)) return variant[index];
    return shadeOf(SCALES[this.scale], readings[0][index], readings[1][index]);
  }

  colour(index: number): number {
    if (this.scale && this.isTinted(index)) return colourOfShade(SCALES[this.scale], this.tint(index));
    return colourOf(this.looks, this.cells.material[index], this.cells.variant[index]);
  }
}
