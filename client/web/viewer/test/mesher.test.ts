import assert from "node:assert/strict";
import { test } from "node:test";

import { cellsOfChunk, pointsIn } from "@cairn/client";
import fc from "fast-check";

import { FACES, paddedIndex } from "../src/mesh/grid.js";
import { meshChunk } from "../src/mesh/mesher.js";
import { Puff, PUFF_FLOATS } from "../src/mesh/puffs.js";
import { colourOfShade, type ScaleName, SCALES, shadeOf } from "../src/mesh/scales.js";
import type { Subject } from "../src/mesh/subject.js";
import { GLASS, looks, quadsOf, SAND, SMOKE, STONE, subjectOf, WATER } from "./meshing.js";

/** Each cell face that the quads cover, with its colour. */
function coveredFaces(quads: ReturnType<typeof quadsOf>): string[] {
  return quads.flatMap(({ face, colour, points: [first, , last] }) => {
    const covered = [];
    for (let u = first[face.u]; u < last[face.u]; u++) {
      for (let v = first[face.v]; v < last[face.v]; v++) {
        const [x, y, z] = [0, 1, 2].map((axis) =>
          axis === face.u ? u : axis === face.v ? v : first[axis] - face.side,
        );
        covered.push(`${paddedIndex(x, y, z)} ${face.id} ${colour}`);
      }
    }
    return covered;
  });
}

const triple = (min: number, max: number) => fc.array(fc.integer({ min, max }), { minLength: 3, maxLength: 3 });
const blockBoxes = fc.array(
  fc.record({ low: triple(-1, 28), size: triple(1, 16), material: fc.nat(GLASS), variant: fc.nat(1) }),
  { minLength: 4, maxLength: 14 },
);

test("merged faces cover each visible face of a block once, in its colour", () => {
  const property = fc.property(blockBoxes, (boxes) => {
    const subject = subjectOf(boxes);
    const { material, variant } = subject.cells;
    const expected: string[] = [];
    for (const { x, y, z } of pointsIn(cellsOfChunk({ x: 0, y: 0, z: 0 }))) {
      const index = paddedIndex(x, y, z);
      for (const { id, step } of material[index] === 0 ? [] : FACES) {
        if ([STONE, SAND, material[index]].includes(material[index + step])) continue;
        expected.push(`${index} ${id} ${variant[index] === 1 ? 0xff0000 : looks.colours[material[index]]}`);
      }
    }
    const { opaque, clear } = meshChunk(subject);
    assert.deepEqual(coveredFaces([...quadsOf(opaque), ...quadsOf(clear)]).sort(), expected.sort());
  });
  fc.assert(property, { seed: 4, numRuns: 40 });
});

test("each triangle turns anticlockwise as seen from outside", () => {
  const property = fc.property(blockBoxes, (boxes) => {
    const { opaque } = meshChunk(subjectOf(boxes));
    quadsOf(opaque).forEach(({ face, points }, quad) => {
      for (const first of [6 * quad, 6 * quad + 3]) {
        const [a, b, c] = [0, 1, 2].map((corner) => points[(opaque?.indices[first + corner] ?? 0) - 4 * quad]);
        const [i, j] = [(face.axis + 1) % 3, (face.axis + 2) % 3];
        const normal = (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
        assert.equal(Math.sign(normal), Math.sign(face.step));
      }
    });
  });
  fc.assert(property, { seed: 5, numRuns: 20 });
});

test("a cube of one material takes six quads, and a buried chunk none", () => {
  assert.equal(
    quadsOf(meshChunk(subjectOf([{ low: [0, 0, 0], size: [32, 32, 32], material: STONE }])).opaque).length,
    6,
  );
  assert.equal(meshChunk(subjectOf([{ low: [-1, -1, -1], size: [34, 34, 34], material: STONE }])).opaque, undefined);
});

test("a floor is darker at the foot of a wall, even one in the next chunk", () => {
  const floor = { low: [-1, 0, -1], size: [34, 1, 34], material: STONE };
  const { opaque } = meshChunk(subjectOf([floor, { low: [-1, 1, -1], size: [1, 1, 34], material: STONE }]));
  const tops = quadsOf(opaque).filter(({ face }) => face.id === 2);
  assert.equal(tops.length, 2);
  for (const { points, openness } of tops)
    assert.deepEqual(
      openness,
      points.map(([x]) => (x === 0 ? 1 : 3)),
    );
});

test("a still sea has one quad on top, at its level", () => {
  const { clear } = meshChunk(
    subjectOf([
      { low: [-1, -1, -1], size: [34, 5, 34], material: WATER, level: 255 },
      { low: [-1, 4, -1], size: [34, 1, 34], material: WATER, level: 64 },
    ]),
  );
  assert.deepEqual(
    quadsOf(clear).map(({ points }) => points.map(([, y]) => y)),
    [[4.25, 4.25, 4.25, 4.25]],
  );
});

test("the surface of any puddles has no cracks, within a chunk or across its border", () => {
  const puddle = fc.record({
    x: fc.integer({ min: 28, max: 35 }),
    z: fc.nat(5),
    level: fc.integer({ min: 1, max: 255 }),
  });
  const property = fc.property(fc.array(puddle, { minLength: 20, maxLength: 60 }), (puddles) => {
    const heights = new Map<string, number>();
    for (const origin of [0, 32]) {
      const boxes = puddles.map(({ x, z, level }) => ({ low: [x - origin, 1, z], material: WATER, level }));
      const floor = { low: [-1, 0, -1], size: [34, 1, 34], material: STONE };
      const { clear } = meshChunk(subjectOf([floor, ...boxes.filter(({ low: [x] }) => x >= -1 && x <= 32)]));
      for (const [x, y, z] of quadsOf(clear).flatMap(({ points }) => points)) {
        if (y === 1) continue;
        const post = `${x + origin} ${z}`;
        assert.equal(y, heights.get(post) ?? y);
        assert.ok(y > 1 && y <= 2);
        heights.set(post, y);
      }
    }
    assert.ok(heights.size >= 4);
  });
  fc.assert(property, { seed: 6, numRuns: 30 });
});

test("a liquid's surface is eased from where it was", () => {
  const sea = (level: number) =>
    subjectOf([{ low: [-1, 0, -1], size: [34, 1, 34], material: WATER, level }], undefined, 0);
  const tops = quadsOf(meshChunk(sea(51), sea(255)).clear).filter(({ face }) => face.id === 2);
  assert.deepEqual(new Set(tops.flatMap(({ rises }) => rises.map((rise) => rise.toFixed(2)))), new Set(["0.80"]));
});

test("a liquid that has risen into a new layer opens no gap under it while it is eased", () => {
  const column = (height: number, level: number) =>
    subjectOf([{ low: [5, 1, 5], size: [2, height, 2], material: WATER, level }], undefined, 1);
  const quads = quadsOf(meshChunk(column(2, 255), column(1, 60)).clear);
  const risesAtSeam = quads.flatMap(({ points, rises }) => rises.filter((_, corner) => points[corner][1] === 2));
  assert.deepEqual(new Set(risesAtSeam), new Set([0]));
});

test("falling grains are eased from where they were, and standing blocks are not", () => {
  const at = (y: number, material: number) => subjectOf([{ low: [5, y, 5], size: [3, 5, 3], material }]);
  const rises = (now: Subject, before: Subject) => [
    ...new Set(quadsOf(meshChunk(now, before).opaque).flatMap((quad) => quad.rises)),
  ];
  assert.deepEqual(rises(at(10, SAND), at(11, SAND)), [1]);
  assert.deepEqual(rises(at(10, STONE), at(13, STONE)), [0]);
});

test("fire has a flame and a light where it meets air, and smoke that has gone fades out", () => {
  const now = subjectOf([
    { low: [4, 4, 4], material: STONE, burn: 8 },
    { low: [20, 20, 20], size: [3, 3, 3], material: STONE },
    { low: [21, 21, 21], material: STONE, burn: 8 },
  ]);
  const { puffs, lights } = meshChunk(now, subjectOf([{ low: [8, 8, 8], material: SMOKE, level: 255 }]));
  const states = Array.from({ length: puffs.length / PUFF_FLOATS }, (_, at) => {
    const [kind, was, opacity] = puffs.subarray((at + 1) * PUFF_FLOATS - 3);
    return [kind, was > 0, opacity > 0];
  });
  assert.deepEqual(states, [
    [Puff.Cloud, true, false],
    [Puff.Flame, false, true],
    [Puff.Halo, true, true],
  ]);
  assert.deepEqual(lights, [{ x: 4.5, y: 5.2, z: 4.5, cells: 1 }]);
});

test("an overlay paints readings in the legend's colours", () => {
  const subject = subjectOf([{ low: [0, 0, 0], material: GLASS }], "utilisation");
  subject.cells.readings[1][paddedIndex(0, 0, 0)] = 50;
  assert.equal(quadsOf(meshChunk(subject).opaque)[0].colour, SCALES.utilisation.stops[3].colour);

  const stopOf = (name: ScaleName, low: number, high: number) => {
    const colour = colourOfShade(SCALES[name], shadeOf(SCALES[name], low, high));
    return SCALES[name].stops.findIndex((stop) => stop.colour === colour);
  };
  assert.deepEqual(
    [0, 1, 2, 254, 255].map((stored) => stopOf("generation", stored, 0)),
    [0, 0, 1, 4, 5],
  );
  assert.deepEqual(
    [stopOf("heat", 0, 0x80), stopOf("heat", 0, 0), stopOf("heat", 240, 0), stopOf("heat", 0, 0x7f)],
    [0, 1, 2, 5],
  );
});
