import assert from "node:assert/strict";
import { test } from "node:test";

import {
  AXES,
  chunkOf,
  contains,
  indexInChunk,
  keyOf,
  Mirror,
  type Point,
  pointFrom,
  pointsIn,
  protocol,
} from "@cairn/client";
import fc from "fast-check";

import { cellsFrom, encode } from "../../client/test/encoding.js";
import { paddedIndex } from "../src/mesh/grid.js";
import { Shape } from "../src/mesh/looks.js";
import { Borders } from "../src/world/borders.js";
import { brushAt, widestBrush } from "../src/world/brush.js";
import { placesForDust } from "../src/world/dust.js";
import { gather } from "../src/world/gather.js";
import { pick } from "../src/world/pick.js";
import { nearestCellIn, regionAround, volumeOf } from "../src/world/region.js";

const all = (value: number) => pointFrom(() => value);
const cube = (low: number, high: number) => ({ low: all(low), high: all(high) });
const pointOf = (part: fc.Arbitrary<number>) => fc.record({ x: part, y: part, z: part });

/** With material 7 in one cell. */
function mirrorWith(cell: Point): Mirror {
  const mirror = new Mirror(protocol.Channel.CELLS);
  const cells = cellsFrom([[0, indexInChunk(cell), 1, 7]]);
  mirror.receive("snapshot", { chunk: chunkOf(cell), ...encode(cellsFrom([]), cells) });
  return mirror;
}

test("a cell is gathered by just the chunks that its change marks stale", () => {
  const property = fc.property(pointOf(fc.constantFrom(-32, -17, -1, 0, 1, 31)), (cell) => {
    const mirror = mirrorWith(cell);
    const home = chunkOf(cell);
    const borders = new Borders();
    const stale = borders.affectedBy(home, mirror.chunk(home)).map(keyOf);
    const seeing = [...pointsIn(cube(-2, 1))].filter((chunk) => {
      const found = gather(chunk, cube(-99, 99), mirror).material.indexOf(7);
      if (found >= 0)
        assert.equal(found, paddedIndex(cell.x - 32 * chunk.x, cell.y - 32 * chunk.y, cell.z - 32 * chunk.z));
      return found >= 0;
    });
    assert.deepEqual(stale, seeing.map(keyOf));
    assert.deepEqual(borders.affectedBy(home, mirror.chunk(home)), [home]);
    assert.deepEqual(borders.affectedBy(home, undefined).map(keyOf), stale);
  });
  fc.assert(property, { seed: 7, numRuns: 30 });
});

test("a cutaway hides the cells beyond it", () => {
  const mirror = mirrorWith(all(5));
  const isShown = (high: number) => gather(all(0), cube(0, high), mirror).material.includes(7);
  assert.deepEqual([isShown(5), isShown(4)], [true, false]);
});

test("a region holds the focus, and keeps within the world and the server's limit", () => {
  const sizes = pointOf(fc.oneof(fc.nat(200), fc.nat(1 << 20)));
  const places = pointOf(fc.integer({ min: -5000, max: 5000 }));
  const property = fc.property(
    places,
    sizes,
    places,
    fc.integer({ min: 1, max: 20_000 }),
    (low, size, focus, limit) => {
      const bounds = { low, high: pointFrom((axis) => low[axis] + size[axis]) };
      const region = regionAround(focus, bounds, limit);
      assert.ok(contains(bounds, region.low) && contains(bounds, region.high));
      assert.ok(contains(region, nearestCellIn(bounds, focus)));
      assert.ok(volumeOf({ low: chunkOf(region.low), high: chunkOf(region.high) }) <= limit);
    },
  );
  fc.assert(property, { seed: 8 });
});

test("a small world is mirrored whole from anywhere", () => {
  assert.deepEqual(regionAround(all(-900), cube(-10, 300), 0), cube(-10, 300));
});

test("a ray aimed at a cell hits it on a face that looks back", () => {
  const eyes = pointOf(fc.integer({ min: -60, max: 60 }).map((whole) => whole + 0.5));
  const property = fc.property(eyes, pointOf(fc.integer({ min: -8, max: 8 })), (eye, target) => {
    const direction = pointFrom((axis) => target[axis] + 0.5 - eye[axis]);
    fc.pre(AXES.some((axis) => direction[axis] !== 0));
    const hit = pick(eye, direction, cube(-8, 8), (cell) => keyOf(cell) === keyOf(target));
    assert.equal(hit && keyOf(hit.cell), keyOf(target));
    assert.ok(AXES.some((axis) => (hit?.normal[axis] ?? 0) * direction[axis] < 0));
  });
  fc.assert(property, { seed: 9, numRuns: 300 });
});

test("a ray that meets nothing ends under the floor, or nowhere", () => {
  const cast = (y: number) => pick(all(4.5), { x: 0, y, z: 0 }, cube(0, 8), () => false);
  assert.deepEqual(cast(-1), { cell: { x: 4, y: -1, z: 4 }, normal: { x: 0, y: 1, z: 0 } });
  assert.equal(cast(1), undefined);
});

test("a brush rests on a face or sinks into it, within the world and the limit", () => {
  const hit = { cell: all(5), normal: { x: -1, y: 0, z: 0 } };
  assert.deepEqual(brushAt(hit, 3, "onto", cube(0, 99)), { low: { x: 2, y: 4, z: 4 }, high: { x: 4, y: 6, z: 6 } });
  assert.deepEqual(brushAt(hit, 3, "into", cube(0, 6)), { low: { x: 5, y: 4, z: 4 }, high: all(6) });
  assert.equal(brushAt(hit, 1, "onto", cube(5, 6)), undefined);
  assert.deepEqual(
    [0, 1, 999, 1000, 1 << 22].map((limit) => widestBrush(limit, "edge")),
    [16, 1, 9, 10, 16],
  );
  assert.equal(widestBrush(32 ** 3, "radius"), 15);
});

test("dust comes from under what hangs, or else from the top, and never from thin air or under water", () => {
  const heights = (shapeAt: (y: number) => Shape) =>
    placesForDust(cube(0, 9), 3, ({ y }) => shapeAt(y)).map(({ y }) => y);
  const deck = heights((y) => (y === 5 || y === 6 ? Shape.Solid : Shape.Empty));
  const wall = heights((y) => (y <= 9 ? Shape.Solid : Shape.Empty));
  const sunken = heights((y) => (y === 5 ? Shape.Solid : Shape.Liquid));
  assert.deepEqual([deck, wall, sunken, heights(() => Shape.Empty)], [[4, 4, 4], [10, 10, 10], [], []]);
});
