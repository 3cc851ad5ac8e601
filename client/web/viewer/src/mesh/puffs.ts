import { EAST, EDGE, FACES, forEachCell, paddedIndex, SOUTH, UP } from "./grid.js";
import { isOpen, Shape } from "./looks.js";
import type { Subject } from "./subject.js";

/** How the puff shader draws a sprite. */
export enum Puff {
  Cloud,
  Flame,
  Halo,
}

/** x, y, z and radius; red, green and blue from 0 to 1; then the kind, its opacity before, and its opacity. */
export const PUFF_FLOATS = 10;

/** A patch of fire or lava, in cells from its chunk's corner. */
export interface Light {
  x: number;
  y: number;
  z: number;
  cells: number;
}

const FIRE = 0xff6614;
const LIGHT_EDGE = 16;

export function puff(kind: Puff, at: number[], radius: number, colour: number, was: number, opacity = was): number[] {
  const rgb = [16, 8, 0].map((shift) => ((colour >> shift) & 255) / 255);
  return [...at, radius, ...rgb, kind, was, opacity];
}

/** Sprites for gas and flames, and the light that fire and lava cast. */
export function meshPuffs(now: Subject, before: Subject | undefined): { puffs: Float32Array; lights: Light[] } {
  const puffs: number[] = [];
  addClouds(now, before, puffs);
  const lights = now.scale ? [] : addFlames(now, before, puffs);
  for (const { x, y, z, cells } of lights) {
    puffs.push(...puff(Puff.Halo, [x, y + 1, z], 3 + Math.min(Math.sqrt(cells), 10), FIRE, 0.12));
  }
  return { puffs: new Float32Array(puffs), lights };
}

const BLOCK_OF_EIGHT = [0, UP].flatMap((up) => [up, up + EAST, up + SOUTH, up + EAST + SOUTH]);

function gasIn(subject: Subject, first: number): { opacity: number; sample: number } {
  let [units, sample] = [0, first];
  for (const offset of BLOCK_OF_EIGHT) {
    if (subject.cells.material[first + offset] === 0 || subject.shape(first + offset) !== Shape.Gas) continue;
    sample = first + offset;
    units += subject.cells.level[sample];
  }
  return { opacity: 0.55 * Math.sqrt(units / (8 * 255)), sample };
}

/** One sprite for eight cells, which bounds the overdraw of a room full of gas. */
function addClouds(now: Subject, before: Subject | undefined, puffs: number[]): void {
  for (let y = 0; y < EDGE; y += 2) {
    for (let z = 0; z < EDGE; z += 2) {
      for (let x = 0; x < EDGE; x += 2) {
        const gas = gasIn(now, paddedIndex(x, y, z));
        const was = before ? gasIn(before, paddedIndex(x, y, z)) : gas;
        if (gas.opacity === 0 && was.opacity === 0) continue;
        const colour = before && gas.opacity === 0 ? before.colour(was.sample) : now.colour(gas.sample);
        const thinning = now.scale ? 0.4 : 1;
        puffs.push(
          ...puff(Puff.Cloud, [x + 1, y + 1, z + 1], 2.6, colour, was.opacity * thinning, gas.opacity * thinning),
        );
      }
    }
  }
}

function addFlames(now: Subject, before: Subject | undefined, puffs: number[]): Light[] {
  const patches = new Map<number, Light>();
  const flameOf = (subject: Subject, index: number) => Math.min(subject.cells.burn[index] / 6, 1);
  forEachCell((index, x, y, z) => {
    const burns = now.cells.burn[index] > 0;
    if (!burns && now.shape(index) !== Shape.Molten) return;
    const opening = OPENINGS.find((face) => isOpen(now.shape(index + face.step)));
    if (!opening) return;
    const at = [x + 0.5, y + 0.5, z + 0.5];
    at[opening.axis] += 0.7 * Math.sign(opening.step);
    if (burns) puffs.push(...puff(Puff.Flame, at, 1.25, FIRE, flameOf(before ?? now, index), flameOf(now, index)));

    const key = paddedIndex(x - (x % LIGHT_EDGE), y - (y % LIGHT_EDGE), z - (z % LIGHT_EDGE));
    const sum = patches.get(key) ?? { x: 0, y: 0, z: 0, cells: 0 };
    patches.set(key, { x: sum.x + at[0], y: sum.y + at[1], z: sum.z + at[2], cells: sum.cells + 1 });
  });
  return [...patches.values()].map(({ x, y, z, cells }) => ({ x: x / cells, y: y / cells, z: z / cells, cells }));
}

/** Flames rise from the top if they can, and lick the underside last. */
const OPENINGS = [2, 0, 1, 4, 5, 3].map((id) => FACES[id]);
