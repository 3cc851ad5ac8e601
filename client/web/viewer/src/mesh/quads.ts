import type { Current } from "./currents.js";
import type { Face } from "./grid.js";

/** Vertices are in 256ths of a cell. */
export const UNITS_PER_CELL = 256;

/** How the fragment shader treats a face. */
export enum Finish {
  Plain,
  Block,
  Grains,
  Glass,
  Embers,
  Liquid,
  Molten,
  Skin,
}

export interface Paint {
  colour: number;
  finish: Finish;
  glow: number;
}

/** Four numbers to a vertex in each array but `indices`. */
export interface Surface {
  /** x, y, z, and how much higher it was before; for skin, how much further out. */
  corners: Int16Array;
  /** Red, green, blue and opacity. */
  colours: Uint8Array;
  /**
   * The face's id, its openness to light from 0 to 3, its glow and its finish. Skin has its
   * normal in place of the first three.
   */
  details: Uint8Array;
  /** The `Current` of each vertex. Absent if all are still. */
  currents?: Int8Array;
  indices: Uint32Array;
}

/** Gathers a surface's numbers. */
export class SurfaceWriter {
  readonly indices: number[] = [];
  readonly details: number[] = [];
  readonly #corners: number[] = [];
  readonly #colours: number[] = [];

  /** `at` and `rise` are in cells. Returns the vertex's number. */
  add(at: number[], rise: number, colour: number, opacity: number, details: number[]): number {
    const fixed = (cells: number) => Math.round(cells * UNITS_PER_CELL);
    this.#corners.push(fixed(at[0]), fixed(at[1]), fixed(at[2]), fixed(rise));
    this.#colours.push(colour >> 16, (colour >> 8) & 255, colour & 255, Math.round(opacity * 255));
    return this.details.push(details[0], details[1], details[2], details[3]) / 4 - 1;
  }

  /** Absent if nothing was written. */
  finish(): Surface | undefined {
    return this.indices.length > 0 ? this.pack() : undefined;
  }

  pack(): Surface {
    return {
      corners: new Int16Array(this.#corners),
      colours: new Uint8Array(this.#colours),
      details: new Uint8Array(this.details),
      indices: new Uint32Array(this.indices),
    };
  }
}

/** Writes the faces of cells. */
export class QuadWriter extends SurfaceWriter {
  readonly #currents: number[] = [];

  /** Call it four times for a quad, anticlockwise. */
  vertex(face: Face, paint: Paint, at: number[], rise: number, openness: number, opacity: number): void {
    const vertex = this.add(at, rise, paint.colour, opacity, [face.id, openness, paint.glow, paint.finish]);
    if (vertex % 4 === 3) this.#split(vertex - 3);
  }

  /** Gives the latest vertex a current. */
  stir([x, y, z, foam]: Current): void {
    while (this.#currents.length < this.details.length - 4) this.#currents.push(0);
    this.#currents.push(x, y, z, foam);
  }

  override pack(): Surface {
    if (this.#currents.length === 0) return super.pack();
    const currents = new Int8Array(this.details.length);
    currents.set(this.#currents);
    return { ...super.pack(), currents };
  }

  /** Along the lighter diagonal, or a dark corner would streak across the face. */
  #split(first: number): void {
    const openness = (corner: number) => this.details[(first + corner) * 4 + 1];
    const turn = openness(0) + openness(2) >= openness(1) + openness(3) ? 0 : 1;
    for (const corner of [0, 1, 2, 0, 2, 3]) this.indices.push(first + ((corner + turn) & 3));
  }
}
