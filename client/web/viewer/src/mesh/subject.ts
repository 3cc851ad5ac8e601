import type { Neighbourhood } from "./grid.js";
import { colourOf, isBlock, type Looks, Shape } from "./looks.js";
import { colourOfShade, type ScaleName, SCALES, shadeOf } from "./scales.js";

/** Cells together with how to draw them. */
export class Subject {
  constructor(
    readonly cells: Neighbourhood,
    readonly looks: Looks,
    readonly scale?: ScaleName,
  ) {}

  shape(index: number): Shape {
    const shape = this.looks.shapes[this.cells.material[index]];
    // An overlay's colours must be read plainly.
    return this.scale && shape === Shape.Glass ? Shape.Solid : shape;
  }

  /** Whether the overlay colours this cell. Only blocks have structural figures. */
  isTinted(index: number): boolean {
    return this.scale !== undefined && (this.scale === "heat" || isBlock(this.shape(index)));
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
