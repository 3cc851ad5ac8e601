import { EDGE, FACES, paddedIndex } from "./grid.js";
import { isOpen } from "./looks.js";
import { SCALES } from "./scales.js";
import { BURNING, GASES, MOLTEN, type Subject } from "./subject.js";

/** How the puff shader draws a sprite. */
export enum Puff {
  Cloud,
  Flame,
  Halo,
  /** Its x and z are where it comes down, and its y how high it flies. */
  Drop,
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
const FAINTEST_MIST = 0.01;

export function puff(kind: Puff, at: number[], radius: number, colour: number, was: number, opacity = was): number[] {
  const rgb = [16, 8, 0].map((shift) => ((colour >> shift) & 255) / 255);
  return [...at, radius, ...rgb, kind, was, opacity];
}

/** Sprites for gas and flames, and the light that fire and lava cast. */
export function meshPuffs(now: Subject, before: Subject | undefined): { puffs: Float32Array; lights: Light[] } {
  const puffs: number[] = [];
  addClouds(now, before, puffs);
  if (now.scale === "quantity") addMist(now, puffs);
  const lights = now.scale ? [] : addFlames(now, before, puffs);
  for (const { x, y, z, cells } of lights) {
    puffs.push(...puff(Puff.Halo, [x, y + 1, z], 3 + Math.min(Math.sqrt(cells), 10), FIRE, 0.12));
  }
  return { puffs: new Float32Array(puffs), lights };
}

interface Cloud {
  at: number[];
  colour: number;
  /** Before, and now. */
  units: number[];
}

/** One sprite for eight cells, which bounds the overdraw of a room full of gas. */
function addClouds(now: Subject, before: Subject | undefined, puffs: number[]): void {
  const clouds = new Map<number, Cloud>();
  [before ?? now, now].forEach((subject, moment) => {
    subject.forEach(GASES, (index, x, y, z) => {
      const key = paddedIndex(x | 1, y | 1, z | 1);
      const cloud = clouds.get(key) ?? { at: [x | 1, y | 1, z | 1], colour: 0, units: [0, 0] };
      cloud.colour = subject.colour(index);
      cloud.units[moment] += subject.cells.level[index];
      clouds.set(key, cloud);
    });
  });
  // Thinner in an overlay, which it would hide.
  const opacityOf = (units: number) => (now.scale ? 0.22 : 0.55) * Math.sqrt(units / (8 * 255));
  for (const { at, colour, units } of clouds.values()) {
    puffs.push(...puff(Puff.Cloud, at, 2.6, colour, opacityOf(units[0]), opacityOf(units[1])));
  }
}

/** The quantity in air, which has no faces to colour. Each sprite shows the most of its eight cells. */
function addMist(now: Subject, puffs: number[]): void {
  const [low, high] = now.cells.readings;
  const thickest = new Map<number, { at: number[]; index: number; amount: number }>();
  for (let cell = 0; cell < EDGE ** 3; cell++) {
    const [x, y, z] = [cell & 31, cell >> 10, (cell >> 5) & 31];
    const index = paddedIndex(x, y, z);
    const amount = now.cells.material[index] === 0 ? SCALES.quantity.read(low[index], high[index]) : 0;
    if (amount < FAINTEST_MIST) continue;
    const key = paddedIndex(x | 1, y | 1, z | 1);
    if (amount > (thickest.get(key)?.amount ?? 0)) thickest.set(key, { at: [x | 1, y | 1, z | 1], index, amount });
  }
  for (const { at, index, amount } of thickest.values()) {
    puffs.push(...puff(Puff.Cloud, at, 2.2, now.colour(index), 0.5 * Math.sqrt(amount)));
  }
}

function addFlames(now: Subject, before: Subject | undefined, puffs: number[]): Light[] {
  const patches = new Map<number, Light>();
  const flameOf = (subject: Subject, index: number) => Math.min(subject.cells.burn[index] / 6, 1);
  now.forEach(BURNING | MOLTEN, (index, x, y, z) => {
    const burns = now.cells.burn[index] > 0;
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
