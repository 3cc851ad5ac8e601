import { type Point, type Pose, protocol } from "@cairn/client";

/** How a figure holds its arms and legs. Angles are in radians. */
export interface Limbs {
  /** Of its right leg, forward. The other limbs follow. */
  swing: number;
  /** Of both arms, outward. */
  spread: number;
  phase: number;
  vigour: number;
  soles: Point;
  atMs: number;
}

const RADIANS_PER_CELL = 2.4;
/** In cells a second. */
const FULL_PACE = 4;
const WIDEST_SWING = 0.85;
const EASING_SECONDS = 0.1;
const SPREADS = new Map([
  [protocol.Stance.AIRBORNE, 0.7],
  [protocol.Stance.SWIMMING, 1.2],
]);

/** The legs keep time with the ground that is covered, and come to rest exactly, so that drawing can stop. */
export function limbsAfter(before: Limbs | undefined, { position, stance }: Pose, nowMs: number): Limbs {
  const [soles, wantedSpread] = [{ ...position }, SPREADS.get(stance) ?? 0];
  if (!before) return { swing: 0, spread: wantedSpread, phase: 0, vigour: 0, soles, atMs: nowMs };
  const seconds = Math.max(nowMs - before.atMs, 1) / 1000;
  const eased = (from: number, to: number): number =>
    Math.abs(to - from) < 0.01 ? to : to + (from - to) * Math.exp(-seconds / EASING_SECONDS);
  const covered = Math.hypot(soles.x - before.soles.x, soles.z - before.soles.z);
  const phase = before.phase + covered * RADIANS_PER_CELL;
  const vigour = eased(before.vigour, Math.min(covered / seconds / FULL_PACE, 1));
  const swing = WIDEST_SWING * vigour * Math.sin(phase);
  return { swing, spread: eased(before.spread, wantedSpread), phase, vigour, soles, atMs: nowMs };
}
