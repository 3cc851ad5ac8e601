import { type Current, currentAt } from "./currents.js";
import { AROUND_POST, CORNERS, EAST, type Face, FACES, SOUTH, TOP, UP } from "./grid.js";
import { isBlock, isLiquid, isOpaque, isOpen, Shape } from "./looks.js";
import { FaceMerger } from "./merge.js";
import { Finish, type Paint, type QuadWriter } from "./quads.js";
import { FULL, LIQUIDS, STAND_INS, type Subject } from "./subject.js";

// Keeps a puddle clear of the floor in the depth buffer.
const LOWEST_SURFACE = 0.04;
// How much an empty cell pulls down the rim beside it, where a wet one counts 1.
const PULL_OF_AIR = 0.35;
// How far from a step liquid lands, in cells.
const SPILL_REACH = 0.4;

/** The liquid where four columns of cells meet. */
interface Post {
  height: number;
  /** How much higher it was before. */
  rise: number;
  /** From 0 for a puddle to 1 for a pool. */
  body: number;
  current: Current | undefined;
  continuesUp: boolean;
  /** The index of one of its cells that holds liquid. */
  wetCell: number | undefined;
}

const merger = new FaceMerger();

/** Writes the surface of pools. It is smooth, since neighbouring cells share the heights of their corners. */
export function meshLiquids(now: Subject, before: Subject | undefined, opaque: QuadWriter, clear: QuadWriter): void {
  const { material, level } = now.cells;

  const measured = new Map<number, Post>();
  const postAt = (southEast: number): Post => {
    let post = measured.get(southEast);
    if (post) return post;
    post = measure(now, southEast);
    // A post that holds up the layer above stays put, or a gap would open.
    if (before && !post.continuesUp) post.rise = riseOf(post, before, southEast);
    post.current = currentAt(now, southEast);
    measured.set(southEast, post);
    return post;
  };
  const postsOf = (index: number, face: Face) =>
    OFFSETS[face.id].map((at) => postAt(index + at[0] * EAST + at[2] * SOUTH));

  const write = (index: number, face: Face, corners: number[][], posts: Post[]) => {
    const paint = paintOfLiquid(now, index);
    const writer = now.shape(index) === Shape.Molten ? opaque : clear;
    corners.forEach(([x, y, z], corner) => {
      const { height, rise, body, current } = posts[corner];
      const isUpper = OFFSETS[face.id][corner][1] === 1;
      const opacity = writer === opaque ? 1 : 0.3 + 0.52 * body;
      writer.vertex(face, paint, [x, isUpper ? y - 1 + height : y, z], isUpper ? rise : 0, 3, opacity);
      if (current) writer.stir(current);
    });
  };

  now.forEach(LIQUIDS, (index, x, y, z) => {
    for (const face of FACES) {
      const beyond = now.shape(index + face.step);
      if (beyond === now.shape(index) || beyond === Shape.Molten) continue;
      if (beyond === Shape.StandIn && face !== TOP) continue;
      if (isOpaque(beyond) && (face !== TOP || level[index] === FULL)) continue;
      const posts = postsOf(index, face);
      if (beyond === Shape.StandIn && posts.some((post) => post.continuesUp) && level[index] === FULL) continue;
      const foot = footOfSpill(now, index, face);
      const key = foot ? undefined : mergingKey(face, posts);
      if (key === undefined) {
        const corners = OFFSETS[face.id].map(([east, up, south]) =>
          foot && up === 0 ? [x + east + foot[0], y + foot[1], z + south + foot[2]] : [x + east, y + up, z + south],
        );
        write(index, face, corners, posts);
      } else {
        merger.add(face, [x, y, z], material[index] | (now.tint(index) << 8) | (key << 16));
      }
    }
  });
  merger.drain(({ face, index, corners }) => write(index, face, corners, postsOf(index, face)));

  // A body may be half a cell from its stand-ins, so the surface runs on through them to close the gap. Where they have
  // air behind them it stops at their middles, which are within the wall of a hull.
  now.forEach(STAND_INS, (index, x, y, z) => {
    const posts = postsOf(index, TOP);
    if (!posts.some((post) => isWet(post) && !post.continuesUp)) return;
    OFFSETS[TOP.id].forEach(([east, , south], quarter) => {
      const own = posts[quarter];
      if (isWet(own) ? own.continuesUp : facesAir(now, index, index + east * EAST + south * SOUTH)) return;
      const corners = OFFSETS[TOP.id].map((at) => [x + (east + at[0]) / 2, y + 1, z + (south + at[2]) / 2]);
      const wetCell = own.wetCell ?? posts.find(isWet)?.wetCell ?? index;
      write(wetCell, TOP, corners, postsOfQuarter(posts, quarter));
    });
  });
}

const isWet = (post: Post) => post.wetCell !== undefined;

/** Whether a stand-in has air at one of its posts, or bears another that has. */
function facesAir(now: Subject, standIn: number, southEast: number): boolean {
  const isAiry = (post: number) => AROUND_POST.some((offset) => isOpen(now.shape(post + offset)));
  return isAiry(southEast) || (now.shape(standIn + UP) === Shape.StandIn && isAiry(southEast + UP));
}

/** For the corners of a quarter of a cell's top. Each is the mean of the wet posts that it lies between, or of all. */
function postsOfQuarter(posts: Post[], quarter: number): Post[] {
  return posts.map((_, corner) => {
    const isMiddle = (corner ^ quarter) === 2;
    const ends = [posts[quarter], posts[corner]];
    const wet = (isMiddle || !ends.some(isWet) ? posts : ends).filter(isWet);
    const mean = (part: "height" | "rise" | "body") => wet.reduce((sum, post) => sum + post[part], 0) / wet.length;
    return { ...wet[0], height: mean("height"), rise: mean("rise"), body: mean("body") };
  });
}

/** Where a body has moved off, the liquid was not lower but hidden. */
function riseOf(post: Post, before: Subject, southEast: number): number {
  const was = measure(before, southEast);
  const wasHidden = !isWet(was) && AROUND_POST.some((to) => before.shape(southEast + to) === Shape.StandIn);
  return wasHidden ? 0 : was.height - post.height;
}

/** For each face, its corners within the cell. */
const OFFSETS = FACES.map((face) =>
  CORNERS.map(([u, v]) => [0, 1, 2].map((axis) => (axis === face.u ? u : axis === face.v ? v : face.side))),
);

/**
 * Liquid that runs down a single step is never in the air, so its side is drawn out to the liquid below. Gives how far
 * the bottom of that side moves, if it does.
 */
function footOfSpill(now: Subject, index: number, face: Face): number[] | undefined {
  const [outward, lower] = [Math.sign(face.step), index + face.step - UP];
  if (face.axis === 1 || now.speed(index, face.axis) * outward <= 0) return undefined;
  const { material, level } = now.cells;
  if (!isBlock(now.shape(index - UP)) || isBlock(now.shape(index + face.step))) return undefined;
  if (
    material[lower] !== material[index] ||
    now.shape(index + face.step) === Shape.Stream ||
    now.shape(lower) === Shape.Stream
  )
    return undefined;
  // Well under the surface, which is lower at a rim.
  const foot = [0, level[lower] / FULL / 2 - 1, 0];
  foot[face.axis] = SPILL_REACH * outward;
  return foot;
}

function measure(subject: Subject, southEast: number): Post {
  let amount = 0;
  let weight = 0;
  let depth = 0;
  let continuesUp = false;
  let wetCell: number | undefined;
  for (const offset of AROUND_POST) {
    const index = southEast + offset;
    const shape = subject.shape(index);
    if (isLiquid(shape)) {
      const fill = subject.cells.level[index] / FULL;
      wetCell = index;
      amount += fill;
      weight += 1;
      if (isLiquid(subject.shape(index - UP))) depth += subject.cells.level[index - UP] / FULL;
      else if (subject.shape(index - UP) === Shape.StandIn) depth += 1;
      continuesUp ||= isLiquid(subject.shape(index + UP));
    } else if (isOpen(shape)) {
      weight += PULL_OF_AIR;
    }
  }
  if (weight === 0) return { height: LOWEST_SURFACE, rise: 0, body: 0, current: undefined, continuesUp, wetCell };
  const height = continuesUp ? 1 : Math.max(amount / weight, LOWEST_SURFACE);
  const body = Math.sqrt(Math.min((amount + depth) / weight, 1));
  return { height, rise: 0, body, current: undefined, continuesUp, wetCell };
}

/** Only still and even faces merge: level tops, and others that span their whole cell. */
function mergingKey(face: Face, posts: Post[]): number | undefined {
  const [{ height, body }] = posts;
  const isEven = posts.every(
    (post) => post.height === height && post.body === body && post.rise === 0 && !post.current,
  );
  if (!isEven || (face !== TOP && height < 1)) return undefined;
  return Math.round(height * FULL) | (Math.round(body * FULL) << 8);
}

export function paintOfLiquid(now: Subject, index: number): Paint {
  const colour = now.colour(index);
  if (now.isTinted(index)) return { colour, finish: Finish.Plain, glow: 0 };
  const isMolten = now.looks.shapes[now.cells.material[index]] === Shape.Molten;
  return { colour, finish: isMolten ? Finish.Molten : Finish.Liquid, glow: 0 };
}
