// The step is exact, but what it meets is a guess: the cells stay as they are, and bodies and other avatars keep their
// way. The body that the avatar rides goes by the carry that the server gave, so that it stays underfoot.
import type { Body } from "../body.js";
import { type Point, pointFrom } from "../geometry.js";
import { Stance } from "../protocol.js";
import { blocksOf } from "../walking/blocks.js";
import {
  type Cuboid,
  difference,
  inCells,
  inPoints,
  moved,
  overlap,
  POINTS_PER_CELL,
  ZERO,
} from "../walking/cuboid.js";
import type { Footing } from "../walking/mover.js";
import { extentAt, type Gait, type Intent, rangeOf, type Walker, walk } from "../walking/walk.js";
import type { Ground } from "./ground.js";
import type { Avatars } from "./others.js";
import { lengthOf, scaled, STEPS_PER_CELL } from "./pose.js";

/** What the client knows of the world. */
export interface Surroundings {
  gait: Gait;
  ticksPerSecond: number;
  ground: Pick<Ground, "at">;
  bodies: Iterable<Body>;
  /** Of the bodies' poses. */
  bodiesTick: number;
  avatars: Avatars;
}

/** An avatar after a tick, in points. */
export interface State extends Walker {
  tick: number;
  carry: Point;
  current: Point;
}

/** How far the poses of bodies and avatars may be from where the server had them, in points. */
const BODY_SLACK = POINTS_PER_CELL / 4;
const AVATAR_SLACK = POINTS_PER_CELL / STEPS_PER_CELL;
/** In cells: further than an avatar's range reaches. */
const NEAR = 16;

/** Runs an avatar on from a state that the server gave. */
export class Foresight {
  readonly #ridden?: { body: Body; shift: Point };

  constructor(
    private readonly around: Surroundings,
    private readonly start: State,
  ) {
    if (start.stance !== Stance.STANDING) return;
    const underfoot = slabAt(start.position, BODY_SLACK);
    for (const body of this.#bodiesNear(start)) {
      const shift = this.#drift(body, start.tick);
      const gaps = blocksIn(body, shift, underfoot).map(({ high }) => start.position.y - high.y);
      const gap = Math.min(...gaps.filter((each) => Math.abs(each) <= BODY_SLACK));
      if (gap === Infinity) continue;
      this.#ridden = { body, shift: { ...shift, y: shift.y + gap } };
      break;
    }
  }

  /** A tick later. Where it meets cells that the client lacks, it stays as it is. */
  step(state: State, intent: Intent): State {
    const [{ gait, ground }, tick] = [this.around, state.tick + 1];
    const range = rangeOf(state, gait, this.start.carry);
    const deck = this.#deck(tick, range);
    const underfoot = moved(slabAt(state.position, 1), this.start.carry);
    const rides = state.stance === Stance.STANDING && deck.some((block) => overlap(block, underfoot));
    const others = this.#bodiesNear(state).filter(({ id }) => id !== this.#ridden?.body.id);
    const vicinity = {
      blocks: [...deck, ...others.flatMap((body) => blocksIn(body, this.#drift(body, tick), range))],
      avatars: this.#avatarsNear(state),
      carry: rides ? this.start.carry : ZERO,
      current: state.current,
    };
    const unknown: Point[] = [];
    const footings = (cell: Point): Footing => {
      const footing = ground.at(cell);
      if (!footing) unknown.push(cell);
      return footing ?? { solid: false, liquid: 0 };
    };
    const walker = walk(state, intent, gait, footings, vicinity);
    return unknown.length > 0 ? { ...state, tick, carry: ZERO } : { ...state, ...walker, tick, carry: vicinity.carry };
  }

  #deck(tick: number, range: Cuboid): Cuboid[] {
    if (!this.#ridden) return [];
    const [{ body, shift }, ticks] = [this.#ridden, tick - this.start.tick];
    return blocksIn(
      body,
      pointFrom((axis) => shift[axis] + this.start.carry[axis] * ticks),
      range,
    );
  }

  #drift({ velocity }: Body, tick: number): Point {
    return inPoints(scaled(velocity, (tick - this.around.bodiesTick) / this.around.ticksPerSecond));
  }

  #bodiesNear({ position }: State): Body[] {
    const soles = inCells(position);
    return [...this.around.bodies].filter(
      (body) => lengthOf(difference(body.position, soles)) < lengthOf(body.shape.size) + NEAR,
    );
  }

  /** One that overlaps it bars nothing. So one that seems to, only by rounding or by a guess, is moved clear. */
  #avatarsNear({ position, tick }: State): Cuboid[] {
    const [{ avatars }, soles] = [this.around, inCells(position)];
    const [own, first] = [extentAt(position), extentAt(this.start.position)];
    const near: Cuboid[] = [];
    for (const avatar of avatars) {
      if (Math.abs(avatar.position.x - soles.x) > NEAR || Math.abs(avatar.position.z - soles.z) > NEAR) continue;
      const extent = extentAt(inPoints(avatars.foresee(avatar, tick)));
      const wasInside = lengthOf(wayOut(extentAt(inPoints(avatar.position)), first)) > AVATAR_SLACK;
      near.push(wasInside ? extent : moved(extent, wayOut(extent, own)));
    }
    return near;
  }
}

function blocksIn(body: Body, shift: Point, range: Cuboid): Cuboid[] {
  return blocksOf(body, moved(range, scaled(shift, -1))).map((block) => moved(block, shift));
}

/** So far above and below an avatar's soles. */
function slabAt(soles: Point, reach: number): Cuboid {
  const { low, high } = extentAt(soles);
  return { low: { ...low, y: soles.y - reach }, high: { ...high, y: soles.y + reach } };
}

/** The shortest level move that takes one extent out of another. */
function wayOut(extent: Cuboid, of: Cuboid): Point {
  if (!overlap(extent, of)) return ZERO;
  const [on, back] = [difference(of.high, extent.low), difference(of.low, extent.high)];
  const ways = [on, back].flatMap(({ x, z }) => [
    { ...ZERO, x },
    { ...ZERO, z },
  ]);
  return ways.reduce((best, way) => (lengthOf(way) < lengthOf(best) ? way : best));
}
