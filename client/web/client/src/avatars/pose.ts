import { type Point, pointFrom } from "../geometry.js";
import type { Avatar as AvatarMessage, Stance } from "../protocol.js";
import { EYES, HALF_WIDTH, HEIGHT } from "../walking/walk.js";
import { POINTS_PER_CELL } from "../walking/cuboid.js";

export interface Pose {
  /** Of the middle of its soles, in cells. */
  position: Point;
  /** In radians, from +x toward +z. */
  yaw: number;
  /** In radians, upward. */
  pitch: number;
  stance: Stance;
}

/** A player in the world, as the server last told of it. */
export interface Avatar extends Pose {
  id: number;
  player: number;
  name: string;
  team: string;
}

/** In cells. */
export const AVATAR_SIZE = Object.freeze({
  width: (2 * HALF_WIDTH) / POINTS_PER_CELL,
  height: HEIGHT / POINTS_PER_CELL,
  eyes: EYES / POINTS_PER_CELL,
});

// The units of the wire.
export const STEPS_PER_CELL = 64;
export const RADIANS_PER_STEP = Math.PI / 128;
/** In cells. A longer move is shown as a leap, and not as a flight. */
export const LONGEST_GLIDE = 8;

export function avatarOf(message: AvatarMessage): Avatar {
  const { id, player, name, team, yaw, pitch, stance } = message;
  const position = pointFrom((axis) => Number(message[axis]) / STEPS_PER_CELL);
  return { id, player, name, team, position, yaw: yaw * RADIANS_PER_STEP, pitch: pitch * RADIANS_PER_STEP, stance };
}

export const lengthOf = ({ x, y, z }: Point): number => Math.hypot(x, y, z);
export const scaled = (vector: Point, by: number): Point => pointFrom((axis) => vector[axis] * by);
export const between = (from: Point, to: Point, share: number): Point =>
  pointFrom((axis) => from[axis] + (to[axis] - from[axis]) * share);
