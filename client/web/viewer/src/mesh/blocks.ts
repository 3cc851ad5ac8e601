import { CORNERS, EDGE, type Face, FACES, STRIDES, TOP } from "./grid.js";
import { blend, isOpaque, Shape } from "./looks.js";
import { FaceMerger } from "./merge.js";
import { findFalls } from "./motion.js";
import { Finish, type Paint, type QuadWriter } from "./quads.js";
import { BLOCKS, type Subject } from "./subject.js";

const FULL_BURN = 8;
const CHARCOAL = 0x1c1512;
const GLASS_OPACITY = 0.55;
const DAMP_DARKENING = 0.3;
// In a face's key it takes the place of the burn, which is never so high.
const DAMP = 15;

const merger = new FaceMerger();

/** Writes the visible faces of solids and powders, merged where they look alike. */
export function meshBlocks(now: Subject, before: Subject | undefined, opaque: QuadWriter, clear: QuadWriter): void {
  const { material, burn } = now.cells;
  const falls = findFalls(now, before);
  const isHidden = (index: number, beyond: number) =>
    falls[index] === falls[beyond] && (material[index] === material[beyond] || isOpaque(now.shape(beyond)));

  now.forEach(BLOCKS, (index, x, y, z) => {
    for (const face of FACES) {
      if (isHidden(index, index + face.step)) continue;
      const state = isDamp(now, index, face) ? DAMP : Math.min(burn[index], FULL_BURN);
      const look = material[index] | (now.tint(index) << 8) | (state << 16) | (falls[index] << 20);
      merger.add(face, [x, y, z], look | (opennessOfCorners(now, index, face) << 24));
    }
  });

  merger.drain(({ face, key, index, corners }) => {
    const paint = paintOf(now, index);
    if (isDamp(now, index, face)) paint.colour = blend(paint.colour, 0, DAMP_DARKENING);
    const isGlass = paint.finish === Finish.Glass;
    corners.forEach((at, corner) => {
      // The chunks above and below guess their own falls, so the vertices shared with them stay put.
      const rise = at[1] % EDGE === 0 ? 0 : falls[index];
      const openness = (key >>> (24 + 2 * corner)) & 3;
      (isGlass ? clear : opaque).vertex(face, paint, at, rise, openness, isGlass ? GLASS_OPACITY : 1);
    });
  });
}

/** Under deeper liquid too, or the ground in a puddle would be paler than the damp around it. */
function isDamp(now: Subject, index: number, face: Face): boolean {
  const cover = now.shape(index + face.step);
  const isWet = cover === Shape.Film || cover === Shape.Liquid || cover === Shape.StandIn;
  return face === TOP && isWet && now.cells.burn[index] === 0 && !now.scale;
}

/** Ambient occlusion: two bits for each corner, from 0 in a nook to 3 in the open. */
function opennessOfCorners(now: Subject, index: number, face: Face): number {
  const front = index + face.step;
  const blocks = (offset: number) => (isOpaque(now.shape(front + offset)) ? 1 : 0);
  let bits = 0;
  for (let corner = 0; corner < 4; corner++) {
    const alongU = STRIDES[face.u] * (2 * CORNERS[corner][0] - 1);
    const alongV = STRIDES[face.v] * (2 * CORNERS[corner][1] - 1);
    const sides = blocks(alongU) + blocks(alongV);
    bits |= (sides === 2 ? 0 : 3 - sides - blocks(alongU + alongV)) << (2 * corner);
  }
  return bits;
}

function paintOf(now: Subject, index: number): Paint {
  const colour = now.colour(index);
  if (now.isTinted(index)) return { colour, finish: Finish.Plain, glow: 0 };
  const shape = now.shape(index);
  const finish = shape === Shape.Powder ? Finish.Grains : shape === Shape.Glass ? Finish.Glass : Finish.Block;
  const burn = Math.min(now.cells.burn[index], FULL_BURN);
  if (burn === 0) return { colour, finish, glow: now.looks.glows[now.cells.material[index]] };
  const fuelLeft = burn / FULL_BURN;
  return { colour: blend(CHARCOAL, colour, 0.5 * fuelLeft ** 2), finish: Finish.Embers, glow: 90 + 165 * fuelLeft };
}
