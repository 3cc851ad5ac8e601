import { FILLER_LEVEL, STAND_IN_LEVEL } from "../body.js";
import { chunkOf, contains, indexInChunk, intersection, type Point, type Region, regionOf } from "../geometry.js";
import type { Mirror } from "../mirror.js";
import { Material_Kind, type Welcome } from "../protocol.js";
import type { Footing } from "../walking/mover.js";

const EMPTY: Footing = { solid: false, liquid: 0 };
const SOLID: Footing = { solid: true, liquid: 0 };

/** The mirror's cells, as an avatar meets them. */
export class Ground {
  #bounds = regionOf();
  #kinds = new Map<number, Material_Kind>();
  /** The chunks among which one that the mirror lacks is air, and not one that is still to come. */
  #whole?: Region;

  constructor(private readonly cells: Mirror) {}

  describe({ bounds, materials }: Welcome): void {
    this.#bounds = regionOf(bounds);
    this.#kinds = new Map(materials.map(({ id, kind }) => [id, kind]));
  }

  /** All of a region has come. */
  trust(region: Region | undefined): void {
    this.#whole = region && chunksOf(region);
  }

  /** What is outside a region may be dropped. */
  narrow(region: Region | undefined): void {
    this.#whole = region && this.#whole && intersection(this.#whole, chunksOf(region));
  }

  /** Nothing, where the mirror cannot tell. */
  at(cell: Point): Footing | undefined {
    const top = this.#bounds.high.y;
    if (!contains(this.#bounds, { ...cell, y: Math.min(cell.y, top) })) return SOLID;
    if (cell.y > top) return EMPTY;
    const position = chunkOf(cell);
    const planes = this.cells.chunk(position)?.planes;
    if (!planes) return this.#whole && contains(this.#whole, position) && this.cells.intact ? EMPTY : undefined;
    const index = indexInChunk(cell);
    const [kind, level] = [this.#kinds.get(planes[0]?.[index] ?? 0), planes[1]?.[index] ?? 0];
    if (kind === Material_Kind.LIQUID) return { solid: false, liquid: level };
    return kind === Material_Kind.GAS || level === STAND_IN_LEVEL || level === FILLER_LEVEL ? EMPTY : SOLID;
  }
}

function chunksOf({ low, high }: Region): Region {
  return { low: chunkOf(low), high: chunkOf(high) };
}
