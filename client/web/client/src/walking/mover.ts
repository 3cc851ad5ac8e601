import { type Axis, type Point, pointFrom, pointsIn } from "../geometry.js";
import { cellsOf, type Cuboid, cuboidOfCell, difference, moved, overlap, ZERO } from "./cuboid.js";

export interface Footing {
  /** A solid or a powder. */
  solid: boolean;
  /** Its level. */
  liquid: number;
}

/** The cells, as an avatar meets them. */
export type Footings = (cell: Point) => Footing;

/** Moves an extent, in place, through the cells and what is around them. */
export class Mover {
  constructor(
    private readonly ground: Footings,
    private readonly blocks: readonly Cuboid[],
    private readonly avatars: readonly Cuboid[],
  ) {}

  /** Returns how far it got. What it overlaps already does not stop it. */
  slide(extent: Cuboid, axis: Axis, by: number): number {
    if (by === 0) return 0;
    const forward = by > 0;
    const swept = moved(extent, ZERO);
    (forward ? swept.high : swept.low)[axis] += by;
    const avatars = axis === "y" ? [] : this.avatars.filter((other) => overlap(other, swept));
    for (const other of [...this.#solidsIn(swept), ...avatars]) {
      if (overlap(other, extent)) continue;
      by = forward
        ? Math.min(by, other.low[axis] - extent.high[axis])
        : Math.max(by, other.high[axis] - extent.low[axis]);
    }
    extent.low[axis] += by;
    extent.high[axis] += by;
    return by;
  }

  slideLevel(extent: Cuboid, by: Point): Point {
    const x = this.slide(extent, "x", by.x);
    return { x, y: 0, z: this.slide(extent, "z", by.z) };
  }

  /** Takes the shortest way out of what it overlaps that leads through nothing else. Returns false if there is none. */
  pushOut(extent: Cuboid): boolean {
    const solids = this.#solidsIn(extent);
    if (solids.length === 0) return true;
    const low = pointFrom((axis) => Math.min(...solids.map((solid) => solid.low[axis])));
    const high = pointFrom((axis) => Math.max(...solids.map((solid) => solid.high[axis])));
    const [on, back] = [difference(high, extent.low), difference(low, extent.high)];
    const ways: [Axis, number][] = [
      ["y", on.y],
      ["x", on.x],
      ["x", back.x],
      ["z", on.z],
      ["z", back.z],
    ];
    const onlySolids = new Mover(this.ground, this.blocks, []);
    let best: Cuboid | undefined;
    let shortest = Infinity;
    for (const [axis, by] of ways) {
      const tried = moved(extent, ZERO);
      if (Math.abs(by) >= shortest || onlySolids.slide(tried, axis, by) !== by) continue;
      best = tried;
      shortest = Math.abs(by);
    }
    Object.assign(extent, best);
    return best !== undefined;
  }

  #solidsIn(within: Cuboid): Cuboid[] {
    const solids = this.blocks.filter((block) => overlap(block, within));
    for (const cell of pointsIn(cellsOf(within))) if (this.ground(cell).solid) solids.push(cuboidOfCell(cell));
    return solids;
  }
}
