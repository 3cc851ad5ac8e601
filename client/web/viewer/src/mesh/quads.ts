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
}

export interface Paint {
  colour: number;
  finish: Finish;
  glow: number;
}

/** Four numbers to a vertex in each array but `indices`. */
export interface Surface {
  /** x, y, z, and how much higher it was before. */
  corners: Int16Array;
  /** Red, green, blue and opacity. */
  colours: Uint8Array;
  /** The face's id, its openness to light from 0 to 3 (for liquid, its calm), its glow and its finish. */
  details: Uint8Array;
  indices: Uint32Array;
}

export class QuadWriter {
  readonly #corners: number[] = [];
  readonly #colours: number[] = [];
  readonly #details: number[] = [];
  readonly #indices: number[] = [];

  /** Call it four times for a quad, anticlockwise. `at` and `rise` are in cells. */
  vertex(face: Face, paint: Paint, at: number[], rise: number, openness: number, opacity: number): void {
    const { colour, glow, finish } = paint;
    const fixed = (cells: number) => Math.round(cells * UNITS_PER_CELL);
    this.#corners.push(fixed(at[0]), fixed(at[1]), fixed(at[2]), fixed(rise));
    this.#colours.push(colour >> 16, (colour >> 8) & 255, colour & 255, Math.round(opacity * 255));
    this.#details.push(face.id, openness, glow, finish);
    if (this.#corners.length % 16 === 0) this.#splitLastQuad();
  }

  finish(): Surface | undefined {
    if (this.#indices.length === 0) return undefined;
    return {
      corners: new Int16Array(this.#corners),
      colours: new Uint8Array(this.#colours),
      details: new Uint8Array(this.#details),
      indices: new Uint32Array(this.#indices),
    };
  }

  /** Along the lighter diagonal, or a dark corner would streak across the face. */
  #splitLastQuad(): void {
    const first = this.#corners.length / 4 - 4;
    const openness = (corner: number) => this.#details[(first + corner) * 4 + 1];
    const turn = openness(0) + openness(2) >= openness(1) + openness(3) ? 0 : 1;
    for (const corner of [0, 1, 2, 0, 2, 3]) this.#indices.push(first + ((corner + turn) & 3));
  }
}
