import assert from "node:assert/strict";
import { test } from "node:test";

import { indexInChunk, keyOf, Mirror, pointFrom, protocol } from "@cairn/client";
import fc from "fast-check";

import { cellsFrom, encode } from "../../client/test/encoding.js";
import { paddedIndex } from "../src/mesh/grid.js";
import { meshChunk } from "../src/mesh/mesher.js";
import { gather } from "../src/world/gather.js";
import { Stirring } from "../src/world/stirring.js";
import { type Box, LAVA, looks, OIL, quadsOf, SAND, STONE, subjectOf, WATER } from "./meshing.js";

const FALL = [0, -127, 0];
const layer = (y: number, material: number, level = 0, flow?: number[]): Box => ({
  low: [-1, y, -1],
  size: [34, 1, 34],
  material,
  level,
  flow,
});
const ground = layer(0, STONE);
const water = (low: number[], level: number, flow?: number[], size?: number[]): Box => ({
  low,
  size,
  material: WATER,
  level,
  flow,
});

const clearOf = (boxes: Box[]) => quadsOf(meshChunk(subjectOf(boxes)).clear);
type Quads = ReturnType<typeof clearOf>;
const spanOf = (quads: Quads, axis: number) => {
  const parts = quads.flatMap(({ points }) => points.map((point) => point[axis]));
  return [Math.min(...parts), Math.max(...parts)];
};
const foamOf = (quads: Quads, where: (point: number[]) => boolean = () => true) =>
  Math.max(
    ...quads.flatMap(({ points, currents }) => currents.filter((_, at) => where(points[at])).map((each) => each[3])),
  );

/** The corners of each piece that the quads make, where those that share a corner are of one piece. */
function piecesOf(quads: Pick<Quads[number], "points">[]): number[][][] {
  let pieces: Set<string>[] = [];
  for (const { points } of quads) {
    const corners = points.map(String);
    const touched = pieces.filter((piece) => corners.some((corner) => piece.has(corner)));
    pieces = [
      ...pieces.filter((piece) => !touched.includes(piece)),
      new Set([...corners, ...touched.flatMap((piece) => [...piece])]),
    ];
  }
  return pieces.map((piece) => [...piece].map((corner) => corner.split(",").map(Number)));
}

test("a film only darkens the top of the solid or powder under it, and a puddle has a surface too", () => {
  for (const material of [STONE, SAND]) {
    const meshOf = (level: number) => meshChunk(subjectOf([layer(0, material), water([5, 1, 5], level)]));
    const damp = quadsOf(meshOf(4).opaque).filter(({ colour }) => colour !== looks.colours[material]);
    assert.deepEqual(
      [0, 1, 2].map((axis) => spanOf(damp, axis)),
      [
        [5, 6],
        [1, 1],
        [5, 6],
      ],
    );
    assert.ok(damp[0].colour < looks.colours[material]);
    assert.equal(meshOf(4).clear, undefined);
    assert.ok(meshOf(5).clear);
    assert.deepEqual(meshOf(5).opaque, meshOf(4).opaque);
  }
});

test("a film in the chunk above darkens the ground in this one", () => {
  const tops = quadsOf(meshChunk(subjectOf([layer(31, STONE), layer(32, WATER, 2)])).opaque).filter(
    ({ face }) => face.id === 2,
  );
  assert.deepEqual(
    tops.map(({ colour }) => colour < looks.colours[STONE]),
    [true],
  );
});

test("a film is still drawn if it is lava, has no block under it, or has a reading in the overlay", () => {
  const { opaque } = meshChunk(subjectOf([ground, layer(1, LAVA, 2)]));
  assert.ok(quadsOf(opaque).some(({ colour }) => colour === looks.colours[LAVA]));
  assert.ok(meshChunk(subjectOf([layer(0, WATER, 2)], undefined, 0)).clear);
  assert.ok(meshChunk(subjectOf([ground, layer(1, WATER, 2)], "heat")).clear);
  assert.equal(meshChunk(subjectOf([ground, layer(1, WATER, 2)], "utilisation")).clear, undefined);
});

test("a surface carries its current, and a still one carries nothing", () => {
  const river = clearOf([ground, layer(1, WATER, 200, [10, 0, -5])]);
  assert.deepEqual(new Set(river.flatMap(({ currents }) => currents.map(String))), new Set(["10,0,-5,0"]));
  assert.equal(meshChunk(subjectOf([ground, layer(1, WATER, 200, [0, 0, 0])])).clear?.currents, undefined);
});

test("water foams where it is fast, converges or meets a wall, and not where it parts", () => {
  const foamAt = (speed: number) => foamOf(clearOf([ground, layer(1, WATER, 200, [speed, 0, 0])]));
  assert.ok(foamAt(15) === 0 && foamAt(40) > 0 && foamAt(60) > foamAt(40));

  const meeting = (speed: number, east: Box) => clearOf([ground, layer(1, WATER, 200, [speed, 0, 0]), east]);
  const against = (speed: number) => water([16, 1, -1], 200, [-speed, 0, 0], [17, 1, 34]);
  assert.ok(foamOf(meeting(15, against(15)), ([x]) => x === 16) > 60);
  assert.equal(
    foamOf(meeting(15, against(15)), ([x]) => x !== 16),
    0,
  );
  assert.equal(foamOf(meeting(-15, against(-15))), 0);
  assert.ok(foamOf(meeting(15, { low: [16, 1, -1], size: [17, 1, 34], material: STONE })) > 0);
});

test("a pool foams at the foot of a fall, and is not drawn up to it", () => {
  const quads = clearOf([ground, layer(1, WATER, 128), water([5, 2, 5], 60, FALL, [1, 8, 1])]);
  const tops = quads.filter(({ face }) => face.id === 2);
  const isFoot = ([x, , z]: number[]) => Math.abs(x - 5.5) < 1 && Math.abs(z - 5.5) < 1;
  assert.ok(foamOf(tops, isFoot) > 90);
  assert.equal(
    foamOf(tops, (point) => !isFoot(point)),
    0,
  );
  assert.ok(spanOf(tops, 1)[1] < 1.51);
});

test("water that runs over a step reaches the water below, and still water does not", () => {
  const lowestOf = (speed: number) => {
    const step = { low: [-1, 1, -1], size: [6, 1, 34], material: STONE };
    const quads = clearOf([ground, layer(1, WATER, 51), step, water([-1, 2, -1], 51, [speed, 0, 0], [6, 1, 34])]);
    return spanOf(
      quads.filter(({ face }) => face.id === 0),
      1,
    )[0];
  };
  assert.deepEqual([lowestOf(10) < 1.2, lowestOf(0), lowestOf(-10)], [true, 2, 2]);
});

test("a fall is one tube down to the ground, whose section follows its amount", () => {
  for (const flow of [FALL, undefined]) {
    const widths = [1, 16, 64, 144].map((level) => {
      const quads = clearOf([ground, water([5, 1, 5], 2), water([5, 2, 5], level, flow, [1, 8, 1])]);
      assert.equal(piecesOf(quads).length, 1);
      assert.ok(quads.every(({ face }) => face.axis !== 1) && spanOf(quads, 1)[0] < 1.01);
      const [west, east] = spanOf(quads, 0);
      return (east - west).toFixed(2);
    });
    assert.deepEqual(widths, ["0.12", "0.25", "0.50", "0.75"]);
  }
});

test("pulses with a cell or two between them are joined, but not through a floor", () => {
  const pulses = [4, 6, 9].map((y) => water([5, y, 5], 30, FALL));
  assert.deepEqual(
    new Set(clearOf(pulses).map((quad) => spanOf([quad], 1).join())),
    new Set(["3.5,4.5", "4.5,6.5", "6.5,9.5", "9.5,10.5"]),
  );
  const slanting = [water([5, 7, 5], 30, [90, -90, 0]), water([7, 5, 5], 30, [90, -90, 0])];
  const reachOf = (boxes: Box[]) =>
    Math.max(
      ...clearOf(boxes)
        .map((quad) => spanOf([quad], 0))
        .map(([a, b]) => b - a),
    );
  assert.ok(reachOf(slanting) > 2 && reachOf([...slanting, { low: [6, 6, 5], material: STONE }]) < 1.5);
});

test("a jet is unbroken from end to end, whichever way it is thrown and across chunks", () => {
  const speed = fc.integer({ min: -100, max: 100 });
  const property = fc.property(speed, speed, fc.integer({ min: 0, max: 40 }), (east, south, up) => {
    // A steeper one falls back beside itself.
    fc.pre(Math.hypot(east, south) > up);
    const cells = new Map<string, Box>();
    for (
      let [x, y, z, rising] = [32.5, 20.5, 16.5, up];
      y > 4 && z > 1 && z < 31 && x > 2 && x < 62;
      rising = Math.max(rising - 3, -127)
    ) {
      const low = [x, y, z].map(Math.floor);
      cells.set(String(low), water(low, 40, [east, rising, south]));
      [x, y, z] = [x + east / 127, y + rising / 127, z + south / 127];
    }
    const quads = [0, 32].flatMap((origin) => {
      const boxes = [...cells.values()].map(({ low: [x, y, z], ...rest }) => ({ ...rest, low: [x - origin, y, z] }));
      const shown = clearOf(boxes.filter(({ low: [x] }) => x >= -1 && x <= 32));
      return shown.map(({ points }) => ({ points: points.map(([x, y, z]) => [x + origin, y, z]) }));
    });
    const ends = [0, cells.size - 1].map((at) => [...cells.values()][at].low);
    const isNear = (corner: number[], cell: number[]) =>
      corner.every((part, axis) => Math.abs(part - cell[axis] - 0.5) < 1.5);
    assert.ok(piecesOf(quads).some((piece) => ends.every((end) => piece.some((corner) => isNear(corner, end)))));
  });
  fc.assert(property, { seed: 8, numRuns: 200 });
});

test("the full cells of a thin jet are part of its stream, and a thick one is a body", () => {
  const thrown = [70, -30, 0];
  const jet = clearOf([water([5, 9, 5], 140, thrown), water([6, 9, 5], 255, thrown), water([7, 8, 5], 140, thrown)]);
  assert.deepEqual([jet.length, piecesOf(jet).length], [16, 1]);
  const body = clearOf([water([5, 5, 5], 255, thrown, [2, 3, 2])]);
  assert.deepEqual(new Set(body.flatMap(({ points }) => points.map(([x]) => x))), new Set([5, 6, 7]));
});

test("a stream's faces turn anticlockwise as seen from outside", () => {
  for (const flow of [FALL, [0, 127, 0], [127, 0, 0], [0, 0, -127]]) {
    for (const {
      face,
      points: [a, b, c, d],
    } of clearOf([water([5, 5, 5], 64, flow)])) {
      const [i, j] = [(face.axis + 1) % 3, (face.axis + 2) % 3];
      assert.equal(Math.sign((c[i] - a[i]) * (d[j] - b[j]) - (c[j] - a[j]) * (d[i] - b[i])), Math.sign(face.step));
    }
  }
});

test("a stream begins at the lip that feeds it", () => {
  const quads = clearOf([
    { low: [4, 8, 5], material: STONE },
    water([4, 9, 5], 4),
    water([5, 5, 5], 4, FALL, [1, 5, 1]),
  ]);
  assert.equal(spanOf(quads, 0)[0], 5);
  assert.ok(spanOf(quads, 1)[1] < 9.1);
});

test("falls side by side make one thin sheet, with no walls inside it", () => {
  const quads = clearOf([water([5, 4, 5], 51, FALL, [1, 6, 10])]);
  assert.equal(piecesOf(quads).length, 1);
  assert.deepEqual(
    spanOf(quads, 0).map((x) => x.toFixed(1)),
    ["5.3", "5.7"],
  );
  const inner = quads.filter(({ points }) => points.every(([, , z]) => z >= 6 && z <= 14));
  assert.ok(inner.every(({ face }) => face.axis === 0));
  assert.deepEqual(
    spanOf(inner, 0).map((x) => x.toFixed(1)),
    ["5.4", "5.6"],
  );
});

test("a stream of lava is opaque", () => {
  const { opaque, clear } = meshChunk(subjectOf([{ low: [5, 5, 5], material: LAVA, level: 30 }]));
  assert.deepEqual([quadsOf(opaque).length, clear], [8, undefined]);
});

test("oil on part-full water, and water on the bottom of the world, are pools and not streams", () => {
  const isLevel = (quads: Quads) => quads.length > 0 && quads.every(({ face }) => face.axis === 1);
  assert.ok(isLevel(clearOf([ground, layer(1, WATER, 100), layer(2, OIL, 100)])));
  assert.ok(isLevel(quadsOf(meshChunk(subjectOf([layer(0, WATER, 100)], undefined, 0)).clear)));
});

const home = pointFrom(() => 0);
const everywhere = { low: pointFrom(() => -99), high: pointFrom(() => 99) };

/** With one speed along x, in one cell of the chunk at the origin. */
function stir(flow: Mirror, x: number, speed: number): void {
  const cells = cellsFrom([[0, indexInChunk({ x, y: 5, z: 5 }), 1, speed & 255]]);
  flow.receive("snapshot", { chunk: home, ...encode(cellsFrom([]), cells) });
}

test("flow is gathered with its sign, and only near liquid that moves", () => {
  const [cells, flow] = [new Mirror(protocol.Channel.CELLS), new Mirror(protocol.Channel.FLOW)];
  const flowOf = (x: number) => gather({ ...home, x }, everywhere, cells, undefined, flow).flow;
  stir(flow, 31, -20);
  assert.equal(flowOf(1)?.[0][paddedIndex(-1, 5, 5)], -20);
  assert.equal(flowOf(2), undefined);
  stir(flow, 31, 0);
  assert.equal(flowOf(0), undefined);
});

test("changes of flow alone are meshed a few times a second, and the last at once", () => {
  const flow = new Mirror(protocol.Channel.FLOW);
  const stirring = new Stirring(flow);
  const dueAfter = (x: number, speed: number, nowMs: number, isLast = false) => {
    stir(flow, x, speed);
    return stirring.takeDue(nowMs, isLast).map(keyOf);
  };
  assert.deepEqual(dueAfter(5, 0, 0), []);
  assert.deepEqual(dueAfter(5, 10, 50), ["0,0,0"]);
  assert.deepEqual(dueAfter(31, 11, 100), []);
  assert.deepEqual(stirring.takeDue(300, false).map(keyOf), ["0,0,0", "1,0,0"]);
  assert.deepEqual(dueAfter(31, 0, 350, true), ["0,0,0", "1,0,0"]);
  assert.deepEqual(stirring.takeDue(999, true), []);
});
