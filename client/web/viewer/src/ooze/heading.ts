import { type Heading, STILL } from "@cairn/client";

/** Which way a player pushes, as seen on the screen. Each part is from -1 to 1. */
export interface Push {
  right: number;
  forward: number;
}

const EIGHTH_TURN = Math.PI / 4;

/** The nearest of the eight headings. `yaw` is how far the camera has turned left from north, in radians. */
export function headingFor({ right, forward }: Push, yaw: number): Heading {
  if (right === 0 && forward === 0) return STILL;
  const angle = Math.round((Math.atan2(forward, right) + yaw) / EIGHTH_TURN) * EIGHTH_TURN;
  // The "or" turns -0 into 0.
  return { x: Math.round(Math.cos(angle)) || 0, z: Math.round(-Math.sin(angle)) || 0 };
}

export function isSameHeading(a: Heading, b: Heading): boolean {
  return a.x === b.x && a.z === b.z;
}
