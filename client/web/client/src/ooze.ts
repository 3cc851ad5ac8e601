import { type Point, pointFrom } from "./geometry.js";
import type { Ooze as OozeMessage } from "./protocol.js";

/** A way over the ground. Each part is -1, 0 or 1. */
export interface Heading {
  x: number;
  z: number;
}

export const STILL: Readonly<Heading> = Object.freeze({ x: 0, z: 0 });

/** The level that makes a cell of an ooze's material one of its particles. */
export const PARTICLE_LEVEL = 2;

export interface Ooze {
  id: number;
  material: number;
  head: Point;
  heading: Heading;
  particles: number;
}

/** Protobuf may leave out a position, which is then the origin. */
export function oozeOf({ id, material, head, heading, particles }: OozeMessage): Ooze {
  const { x, z } = heading ?? STILL;
  return { id, material, head: pointFrom((axis) => head?.[axis] ?? 0), heading: { x, z }, particles };
}
