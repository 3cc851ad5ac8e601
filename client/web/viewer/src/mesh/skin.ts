import { Finish, SurfaceWriter } from "./quads.js";

/** Writes curved, glossy surfaces, whose quads share their vertices. */
export class SkinWriter extends SurfaceWriter {
  /** `swell` is how many cells further along `outward` it was before. Returns the vertex's number. */
  vertex(at: number[], outward: number[], colour: number, swell = 0): number {
    const normal = outward.map((part) => Math.round(127.5 * (part + 1)));
    return this.add(at, swell, colour, 1, [...normal, Finish.Skin]);
  }

  /** Anticlockwise. */
  quad([first, second, third, fourth]: number[]): void {
    this.indices.push(first, second, third, first, third, fourth);
  }
}
