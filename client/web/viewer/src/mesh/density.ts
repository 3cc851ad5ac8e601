import { EDGE, type Triple } from "./grid.js";

export const SAMPLES_PER_CELL = 2;
/** The density at the skin, which then lies about where the outermost cells end. */
export const SKIN = 0.6;
/** How far a particle's share of the density spreads, in cells. */
const SPREAD = 2.5;
/** A particle can change the skin so many cells away: by its own spread, and by that of the neighbours it crowds. */
export const INFLUENCE = 6;

const falloff = (squaredDistance: number) => Math.max(1 - squaredDistance / SPREAD ** 2, 0) ** 3;

/** The points of a lattice that a particle reaches, with its share at each. */
function stencil(pointsPerCell: number): { offset: Triple; share: number }[] {
  const most = Math.ceil(SPREAD * pointsPerCell) - 1;
  const steps = Array.from({ length: 2 * most + 1 }, (_, at) => at - most);
  return steps
    .flatMap((y) => steps.flatMap((z) => steps.map((x): Triple => [x, y, z])))
    .map((offset) => ({ offset, share: falloff((Math.hypot(...offset) / pointsPerCell) ** 2) }))
    .filter(({ share }) => share > 0);
}

const NEIGHBOURS = stencil(1);
const SAMPLES_REACHED = stencil(SAMPLES_PER_CELL);
const MARGIN = Math.ceil(SPREAD * SAMPLES_PER_CELL) + 1;

const keyOfCell = (x: number, y: number, z: number) => (y * 2 * EDGE + z) * 2 * EDGE + x;

/**
 * How deep inside an ooze each point is, from 0 to about 1. Each particle counts for less the more neighbours it has,
 * as in the colour field of smoothed-particle hydrodynamics, so a lone drop shows and yet a large body does not swell.
 */
export class Density {
  /** The box beyond which it is 0, in samples. */
  readonly low: number[];
  readonly high: number[];
  readonly #size: number[];
  readonly #samples: Float32Array;

  /** There must be a particle. Chunks that list theirs in the same order get the very same sums where they meet. */
  constructor(particles: Triple[]) {
    const middles = particles.map((cell) => cell.map((part) => (part + 0.5) * SAMPLES_PER_CELL));
    this.low = [0, 1, 2].map((axis) => middles.reduce((least, at) => Math.min(least, at[axis]), Infinity) - MARGIN);
    this.high = [0, 1, 2].map((axis) => middles.reduce((most, at) => Math.max(most, at[axis]), -Infinity) + MARGIN);
    this.#size = this.high.map((high, axis) => high - this.low[axis] + 1);
    const samples = (this.#samples = new Float32Array(this.#size[0] * this.#size[1] * this.#size[2]));

    const taken = new Set(particles.map((cell) => keyOfCell(...cell)));
    const steps = Int32Array.from(SAMPLES_REACHED, ({ offset }) => this.#indexOf(...offset) - this.#indexOf(0, 0, 0));
    const shares = Float64Array.from(SAMPLES_REACHED, ({ share }) => share);
    particles.forEach((cell, at) => {
      const key = keyOfCell(...cell);
      let crowding = 0;
      for (const { offset, share } of NEIGHBOURS) if (taken.has(key + keyOfCell(...offset))) crowding += share;
      const middle = this.#indexOf(middles[at][0], middles[at][1], middles[at][2]);
      for (let each = 0; each < steps.length; each++) samples[middle + steps[each]] += shares[each] / crowding;
    });
  }

  sample(x: number, y: number, z: number): number {
    const { low, high } = this;
    const isInside = x >= low[0] && x <= high[0] && y >= low[1] && y <= high[1] && z >= low[2] && z <= high[2];
    return isInside ? this.#samples[this.#indexOf(x, y, z)] : 0;
  }

  /** Between samples. */
  at(x: number, y: number, z: number): number {
    const [west, below, north] = [Math.floor(x), Math.floor(y), Math.floor(z)];
    let sum = 0;
    for (let corner = 0; corner < 8; corner++) {
      const [cornerX, cornerY, cornerZ] = [west + (corner & 1), below + ((corner >> 1) & 1), north + (corner >> 2)];
      const nearness = (1 - Math.abs(x - cornerX)) * (1 - Math.abs(y - cornerY)) * (1 - Math.abs(z - cornerZ));
      sum += nearness * this.sample(cornerX, cornerY, cornerZ);
    }
    return sum;
  }

  /** The way in which it falls fastest, of length 1. */
  outwardAt([x, y, z]: number[]): number[] {
    const fall = [
      this.at(x - 1, y, z) - this.at(x + 1, y, z),
      this.at(x, y - 1, z) - this.at(x, y + 1, z),
      this.at(x, y, z - 1) - this.at(x, y, z + 1),
    ];
    const length = Math.hypot(...fall);
    return length > 0 ? fall.map((part) => part / length) : [0, 1, 0];
  }

  #indexOf(x: number, y: number, z: number): number {
    return ((y - this.low[1]) * this.#size[2] + z - this.low[2]) * this.#size[0] + x - this.low[0];
  }
}
