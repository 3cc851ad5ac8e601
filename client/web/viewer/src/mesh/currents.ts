import { AROUND_POST, EAST, SOUTH, UP } from "./grid.js";
import { isLiquid, isOpen, Shape } from "./looks.js";
import { FALLING, FULL, type Subject } from "./subject.js";

/** A velocity in the flow channel's units, and then foam from 0 to `THICKEST_FOAM`. */
export type Current = [x: number, y: number, z: number, foam: number];
export const THICKEST_FOAM = 127;

// Each range is from where foam starts to where it is thickest, in the flow channel's units.
const FOAMING_SPEED = [18, 90];
const FOAMING_CONVERGENCE = [8, 40];
// Speed alone leaves some of the liquid's colour.
const FOAM_OF_SPEED = 0.6;
const FOAM_OF_A_DRIP = 0.35;

const shareOf = (value: number, [from, to]: number[]) => Math.min(Math.max((value - from) / (to - from), 0), 1);

/** How the liquid moves where four columns of cells meet. Absent if it is still and has no foam. */
export function currentAt(subject: Subject, southEast: number): Current | undefined {
  let [x, y, z, wet, splash] = [0, 0, 0, 0, 0];
  for (const offset of AROUND_POST) {
    const index = southEast + offset;
    if (!isLiquid(subject.shape(index))) continue;
    wet++;
    x += subject.speed(index, 0);
    y += subject.speed(index, 1);
    z += subject.speed(index, 2);
    splash = Math.max(splash, splashOn(subject, index));
  }
  if (wet === 0) return undefined;
  const foam = Math.max(
    splash,
    FOAM_OF_SPEED * shareOf(Math.sqrt(x * x + y * y + z * z) / wet, FOAMING_SPEED),
    shareOf(convergenceAt(subject, southEast), FOAMING_CONVERGENCE),
  );
  if (x === 0 && y === 0 && z === 0 && foam === 0) return undefined;
  return [Math.round(x / wet), Math.round(y / wet), Math.round(z / wet), Math.round(foam * THICKEST_FOAM)];
}

/** The foam at the foot of a fall. */
function splashOn(subject: Subject, index: number): number {
  const above = subject.shape(index + UP);
  const lands = above === Shape.Stream || (isLiquid(above) && subject.speed(index + UP, 1) <= FALLING);
  if (!lands || subject.speed(index, 1) <= FALLING) return 0;
  return Math.min(FOAM_OF_A_DRIP + Math.sqrt(subject.cells.level[index + UP] / FULL), 1);
}

/** How much faster liquid comes to a post than it leaves. A wall stops it, while a dry cell lets it run on. */
function convergenceAt(subject: Subject, southEast: number): number {
  if (!subject.cells.flow) return 0;
  const [southWest, northEast, northWest] = [southEast - EAST, southEast - SOUTH, southEast - EAST - SOUTH];
  const slowing = (from: number, to: number, axis: number) =>
    isOpen(subject.shape(from)) || isOpen(subject.shape(to)) ? 0 : subject.speed(from, axis) - subject.speed(to, axis);
  const alongX = slowing(southWest, southEast, 0) + slowing(northWest, northEast, 0);
  return (alongX + slowing(northEast, southEast, 2) + slowing(northWest, southWest, 2)) / 2;
}
