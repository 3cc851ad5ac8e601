// How an avatar moves in one tick: core/walking.cpp, to the point. tests/vectors/walking.json holds the two together.
import type { Point } from "../geometry.js";
import { Stance } from "../protocol.js";
import { type Cuboid, difference, holderOf, moved, POINTS_PER_CELL, quotient, sum, ZERO } from "./cuboid.js";
import { type Footings, Mover } from "./mover.js";

/** What a player wants of an avatar, in the units of `Input`. */
export interface Intent {
  x: number;
  z: number;
  jump: boolean;
  dive: boolean;
}

export interface Gait {
  speed: number;
  jump: number;
  gravity: number;
  step: number;
}

export interface Walker {
  /** Of the middle of its soles. */
  position: Point;
  velocity: Point;
  stance: Stance;
}

/** All that an avatar meets besides the cells. */
export interface Vicinity {
  /** Of bodies. */
  blocks: readonly Cuboid[];
  /** They bar its way sideways, unless it overlaps them already. */
  avatars: readonly Cuboid[];
  /** How far what it stands on takes it in this tick. */
  carry: Point;
  current: Point;
}

export const FULL_INTENT = 127;
export const HALF_WIDTH = 1228;
export const HEIGHT = 7372;
export const EYES = 6554;
const TOP_SPEED = 3 * POINTS_PER_CELL;
const FULL_LEVEL = 255;

// Deeper than the first it swims, and it floats at the second, with its eyes clear.
const SWIMMING_DEPTH = 4506;
const FLOATING_DEPTH = 5530;
const WADING_DEPTH = 2048;
// Within this of its floating depth it lies still, so that the world can sleep.
const CALM_DEPTH = 128;
// Depth times speed: a stream of 0.6 square cells a second takes a person's feet away.
const SWEEPING_STREAM = 503_316;
// How much its speed can change in a tick.
const GRIP_ON_GROUND = 400;
const GRIP_IN_LIQUID = 160;
const GRIP_IN_AIR = 60;
const FALLING_SPEED = 11_000;

const clamp = (value: number, most: number) => Math.min(Math.max(value, -most), most);
const levelLength = ({ x, z }: Point) => Math.abs(x) + Math.abs(z);
const solesOf = ({ low }: Cuboid) => sum(low, { x: HALF_WIDTH, y: 0, z: HALF_WIDTH });

export function extentAt(soles: Point): Cuboid {
  const low = { x: -HALF_WIDTH, y: 0, z: -HALF_WIDTH };
  return moved({ low, high: { x: HALF_WIDTH, y: HEIGHT, z: HALF_WIDTH } }, soles);
}

/** Shortens the level part of a vector to at most `most`. */
function atMost({ x, y, z }: Point, most: number): Point {
  const square = x * x + z * z;
  if (square <= most * most) return { x, y, z };
  const length = Math.floor(Math.sqrt(square - 1)) + 1;
  return { x: quotient(x * most, length), y, z: quotient(z * most, length) };
}

function depthAt(soles: Point, ground: Footings): number {
  let depth = 0;
  for (const cell = holderOf(soles); cell.y * POINTS_PER_CELL < soles.y + HEIGHT; cell.y++) {
    const floor = cell.y * POINTS_PER_CELL;
    const surface = floor + quotient(ground(cell).liquid * POINTS_PER_CELL, FULL_LEVEL);
    depth += Math.max(0, Math.min(surface, soles.y + HEIGHT) - Math.max(floor, soles.y));
  }
  return depth;
}

function steered({ velocity, stance }: Walker, intent: Intent, gait: Gait, depth: number, current: Point): Point {
  const swept = depth >= SWIMMING_DEPTH || (current.x ** 2 + current.z ** 2) * depth * depth > SWEEPING_STREAM ** 2;
  const stands = stance === Stance.STANDING;
  // In the air it keeps its way unless it is told otherwise.
  if (!swept && !stands && intent.x === 0 && intent.z === 0) return velocity;
  const speed = depth >= WADING_DEPTH ? quotient(gait.speed, 2) : gait.speed;
  const way = { x: quotient(intent.x * speed, FULL_INTENT), y: 0, z: quotient(intent.z * speed, FULL_INTENT) };
  const wanted = sum(atMost(way, speed), swept ? current : ZERO);
  const change = atMost(difference(wanted, velocity), swept ? GRIP_IN_LIQUID : stands ? GRIP_ON_GROUND : GRIP_IN_AIR);
  return sum(velocity, { ...change, y: 0 });
}

function risenOrFallen(velocity: Point, stands: boolean, intent: Intent, gait: Gait, depth: number, around: Vicinity) {
  if (depth >= SWIMMING_DEPTH) {
    const isUnder = depth === HEIGHT;
    const [stroke, excess] = [quotient(gait.speed, 2), depth - FLOATING_DEPTH];
    const floating = Math.abs(excess) < CALM_DEPTH ? 0 : quotient(excess, 6);
    const own = intent.dive ? -stroke : intent.jump && isUnder ? stroke : floating;
    const lack = own + (isUnder ? around.current.y : 0) - velocity.y;
    return { ...velocity, y: velocity.y + clamp(lack, Math.max(GRIP_IN_LIQUID, quotient(Math.abs(lack), 2))) };
  }
  if (intent.jump && stands) return sum({ ...velocity, y: gait.jump }, around.carry);
  return { ...velocity, y: Math.max(velocity.y - gait.gravity, -FALLING_SPEED) };
}

/** Gives the walker as it is a tick later. */
export function walk(walker: Walker, intent: Intent, gait: Gait, ground: Footings, around: Vicinity): Walker {
  const mover = new Mover(ground, around.blocks, around.avatars);
  let extent = extentAt(walker.position);
  // What carries it has moved already, so it follows before it looks for a way out.
  mover.slide(extent, "y", around.carry.y);
  mover.slideLevel(extent, around.carry);
  if (!mover.pushOut(extent)) return { position: solesOf(extent), velocity: ZERO, stance: Stance.AIRBORNE };

  const depth = depthAt(solesOf(extent), ground);
  const level = steered(walker, intent, gait, depth, around.current);
  const stood = walker.stance === Stance.STANDING;
  const velocity = atMost(risenOrFallen(level, stood, intent, gait, depth, around), TOP_SPEED);
  velocity.y = clamp(velocity.y, TOP_SPEED);

  const swims = depth >= SWIMMING_DEPTH;
  const stopped = mover.slide(extent, "y", velocity.y) !== velocity.y;
  let stands = stopped && velocity.y < 0;
  if (stopped) velocity.y = 0;

  const stepped = moved(extent, ZERO);
  let gone = mover.slideLevel(extent, velocity);
  // From the surface it hauls itself out onto a bank.
  const step = swims && depth < HEIGHT ? gait.step + FLOATING_DEPTH : stands ? gait.step : 0;
  if (step > 0 && (gone.x !== velocity.x || gone.z !== velocity.z)) {
    const raised = mover.slide(stepped, "y", step);
    const further = mover.slideLevel(stepped, velocity);
    const lowered = mover.slide(stepped, "y", -raised);
    if (lowered !== -raised && levelLength(further) > levelLength(gone)) {
      [extent, gone, stands] = [stepped, further, true];
      velocity.y = 0;
    }
  }
  if (gone.x !== velocity.x) velocity.x = 0;
  if (gone.z !== velocity.z) velocity.z = 0;
  const stance = stands ? Stance.STANDING : swims ? Stance.SWIMMING : Stance.AIRBORNE;
  return { position: solesOf(extent), velocity, stance };
}

/** Holds all that can matter to its next step. */
export function rangeOf({ position, velocity }: Walker, gait: Gait, carry: Point): Cuboid {
  const level = levelLength(velocity) + 2 * (levelLength(carry) + POINTS_PER_CELL);
  const upright = Math.abs(velocity.y) + 2 * Math.abs(carry.y) + gait.gravity + POINTS_PER_CELL;
  const { low, high } = extentAt(position);
  return {
    low: difference(low, { x: level, y: upright, z: level }),
    high: sum(high, { x: level, y: upright + Math.max(gait.jump, gait.step + FLOATING_DEPTH), z: level }),
  };
}
