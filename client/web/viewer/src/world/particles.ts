import {
  cellsOfChunk,
  type Chunk,
  contains,
  indexInChunk,
  intersection,
  keyOf,
  PARTICLE_LEVEL,
  type Point,
  pointsIn,
  type Region,
} from "@cairn/client";

import { INFLUENCE } from "../mesh/density.js";
import type { Triple } from "../mesh/grid.js";
import { chunksOf, grown } from "./region.js";

interface Particle extends Point {
  material: number;
}

/** Where the oozes' particles are. A blob depends on cells well beyond its chunk's border, so they are kept apart. */
export class Particles {
  readonly #byChunk = new Map<string, Particle[]>();

  /** `materials` are those that oozes can be made of. */
  constructor(private readonly materials: number[]) {}

  /** Takes note of the chunk at `position`, which is now `chunk`, and returns the chunks whose blobs that changes. */
  update(position: Point, chunk: Chunk | undefined): Point[] {
    const before = this.#byChunk.get(keyOf(position)) ?? [];
    const now = chunk ? this.materials.flatMap((material) => particlesIn(chunk, material)) : [];
    if (now.length > 0) this.#byChunk.set(keyOf(position), now);
    else this.#byChunk.delete(keyOf(position));

    const changed = [...missingFrom(now, before), ...missingFrom(before, now)];
    if (changed.length === 0) return [];
    return [...pointsIn(grown({ low: position, high: position }, 1))].filter((neighbour) => {
      const felt = grown(cellsOfChunk(neighbour), INFLUENCE);
      return changed.some((particle) => contains(felt, particle));
    });
  }

  /** The particles that shape a chunk's blobs, by material, in an order that all chunks share. */
  around(chunk: Point, visible: Region): Map<number, Triple[]> {
    const found = new Map<number, Triple[]>();
    const cells = cellsOfChunk(chunk);
    const felt = this.#byChunk.size > 0 && intersection(grown(cells, INFLUENCE), visible);
    if (!felt) return found;
    for (const position of pointsIn(chunksOf(felt))) {
      for (const particle of this.#byChunk.get(keyOf(position)) ?? []) {
        if (!contains(felt, particle)) continue;
        const { x, y, z, material } = particle;
        if (!found.has(material)) found.set(material, []);
        found.get(material)?.push([x - cells.low.x, y - cells.low.y, z - cells.low.z]);
      }
    }
    return found;
  }
}

function particlesIn({ position, planes: [materials, levels] }: Chunk, material: number): Particle[] {
  if (!materials || !levels) return [];
  const { x, y, z } = cellsOfChunk(position).low;
  const found = [];
  for (let at = materials.indexOf(material); at >= 0; at = materials.indexOf(material, at + 1)) {
    if (levels[at] !== PARTICLE_LEVEL) continue;
    found.push({ x: x + (at & 31), y: y + (at >> 10), z: z + ((at >> 5) & 31), material });
  }
  return found;
}

/** Both lists are of one chunk. */
function missingFrom(list: Particle[], sought: Particle[]): Particle[] {
  const numberOf = (particle: Particle) => (indexInChunk(particle) << 8) | particle.material;
  const present = new Set(list.map(numberOf));
  return sought.filter((particle) => !present.has(numberOf(particle)));
}
