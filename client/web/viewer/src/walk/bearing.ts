import type { Point } from "@cairn/client";

import type { Push } from "../ooze/heading.js";

/** In radians, as the kit has them: from +x toward +z, and upward. */
export interface Bearing {
  yaw: number;
  pitch: number;
}

export function directionOf({ yaw, pitch }: Bearing): Point {
  return { x: Math.cos(yaw) * Math.cos(pitch), y: Math.sin(pitch), z: Math.sin(yaw) * Math.cos(pitch) };
}

export function bearingOf({ x, y, z }: Point): Bearing {
  return { yaw: Math.atan2(z, x), pitch: Math.atan2(y, Math.hypot(x, z)) };
}

export function yawToward(from: Point, to: Point): number {
  return Math.atan2(to.z - from.z, to.x - from.x);
}

/** A push on the screen, along the world's axes. */
export function wayFor({ right, forward }: Push, yaw: number): { x: number; z: number } {
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  return { x: forward * cos - right * sin, z: forward * sin + right * cos };
}
