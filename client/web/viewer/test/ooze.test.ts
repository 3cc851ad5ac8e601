import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as turn } from "node:timers/promises";

import { create } from "@bufbuild/protobuf";
import {
  cellsOfChunk,
  chunkOf,
  type Heading,
  indexInChunk,
  keyOf,
  Mirror,
  PARTICLE_LEVEL,
  type Point,
  pointFrom,
  pointsIn,
  protocol,
  Refused,
  STILL,
} from "@cairn/client";
import fc from "fast-check";

import { cellsFrom, encode, type Run } from "../../client/test/encoding.js";
import { type Looks, Shape } from "../src/mesh/looks.js";
import { meshChunk } from "../src/mesh/mesher.js";
import { type Surface, UNITS_PER_CELL } from "../src/mesh/quads.js";
import { Subject } from "../src/mesh/subject.js";
import { headingFor } from "../src/ooze/heading.js";
import { Reins } from "../src/ooze/reins.js";
import { gather } from "../src/world/gather.js";
import { Particles } from "../src/world/particles.js";

const OOZE = 1;
const looks: Looks = {
  shapes: [Shape.Empty, Shape.Solid],
  colours: [0, 0x4fd16f],
  glows: [0, 0],
  palette: [],
  oozes: [OOZE],
};
const all = (value: number) => pointFrom(() => value);
const cube = (low: number, high: number) => ({ low: all(low), high: all(high) });

/** The chunks that the cells make stale, each with its subject. */
function subjectsOf(cells: Point[], level = PARTICLE_LEVEL): { chunk: Point; subject: Subject }[] {
  const [mirror, particles] = [new Mirror(protocol.Channel.CELLS), new Particles([OOZE])];
  const stale = new Map<string, Point>();
  for (const [key, chunk] of new Map(cells.map(chunkOf).map((each) => [keyOf(each), each]))) {
    const indices = cells.filter((cell) => keyOf(chunkOf(cell)) === key).map(indexInChunk);
    const runs = indices.flatMap((index) => [OOZE, level].map((value, plane): Run => [plane, index, 1, value]));
    mirror.receive("snapshot", { chunk, ...encode(cellsFrom([]), cellsFrom(runs)) });
    for (const each of [chunk, ...particles.update(chunk, mirror.chunk(chunk))]) stale.set(keyOf(each), each);
  }
  const visible = cube(-99, 99);
  return [...stale.values()].map((chunk) => {
    const neighbourhood = {
      ...gather(chunk, visible, mirror),
      hasBodies: false,
      particles: particles.around(chunk, visible),
    };
    return { chunk, subject: new Subject(neighbourhood, looks) };
  });
}

/** With its place in the world. */
function vertexOf({ corners, details }: Surface, vertex: number, chunk = all(0)) {
  const { x, y, z } = cellsOfChunk(chunk).low;
  return {
    at: [x, y, z].map((origin, axis) => origin + corners[4 * vertex + axis] / UNITS_PER_CELL),
    normal: [0, 1, 2].map((axis) => details[4 * vertex + axis] / 127.5 - 1),
    swell: corners[4 * vertex + 3] / UNITS_PER_CELL,
  };
}

function verticesOf(surface: Surface | undefined) {
  assert.ok(surface);
  return Array.from({ length: surface.corners.length / 4 }, (_, vertex) => vertexOf(surface, vertex));
}

const ballAt = (x: number) =>
  [...pointsIn(cube(8, 24))].filter((cell) => Math.hypot(cell.x - x, cell.y - 16, cell.z - 16) <= 4.5);

test("a blob is closed, and has no crease, wherever chunks cut it", () => {
  const part = fc.integer({ min: -4, max: 3 });
  const property = fc.property(
    fc.array(fc.record({ x: part, y: part, z: part }), { minLength: 1, maxLength: 150, size: "max" }),
    (cells) => {
      const unpaired = new Map<string, number>();
      for (const { chunk, subject } of subjectsOf(cells)) {
        const { blobs } = meshChunk(subject);
        blobs?.indices.forEach((vertex, at, indices) => {
          const ends = [vertex, indices[at % 3 === 2 ? at - 2 : at + 1]];
          const [from, to] = ends.map((end) => JSON.stringify(vertexOf(blobs, end, chunk)));
          unpaired.set(from + to, (unpaired.get(from + to) ?? 0) + 1);
          unpaired.set(to + from, (unpaired.get(to + from) ?? 0) - 1);
        });
      }
      assert.ok(unpaired.size > 0 && [...unpaired.values()].every((count) => count === 0));
    },
  );
  fc.assert(property, { seed: 11, numRuns: 8 });
});

test("a ball of particles is drawn round, at its own size, and not as cubes", () => {
  const { blobs, opaque } = meshChunk(subjectsOf(ballAt(16))[0].subject);
  assert.equal(opaque, undefined);
  for (const { at, normal } of verticesOf(blobs)) {
    const radius = Math.hypot(...at.map((part) => part - 16.5));
    assert.ok(Math.abs(radius - 4.6) < 0.3, `radius ${radius}`);
    assert.ok(normal.reduce((sum, part, axis) => sum + (part * (at[axis] - 16.5)) / radius, 0) > 0.95);
  }
});

test("a lone particle shows, and a mere block of the same material stays a cube", () => {
  const meshAt = (level: number) => meshChunk(subjectsOf([all(16)], level)[0].subject);
  assert.ok(meshAt(PARTICLE_LEVEL).blobs);
  assert.ok(meshAt(0).opaque && !meshAt(0).blobs);
});

test("a blob that has moved is eased from where it was", () => {
  const [now, before] = [17, 16].map((x) => subjectsOf(ballAt(x))[0].subject);
  for (const { normal, swell } of verticesOf(meshChunk(now, before).blobs))
    assert.ok(Math.abs(swell + normal[0]) < 0.35);
});

test("the keys give the nearest of eight headings, as the camera sees them", () => {
  assert.deepEqual(headingFor({ right: 0, forward: 1 }, 0.3), { x: 0, z: -1 });
  assert.deepEqual(headingFor({ right: 0, forward: 1 }, 0.5), { x: -1, z: -1 });
  assert.deepEqual(headingFor({ right: 1, forward: 0 }, -Math.PI / 2), { x: 0, z: 1 });
  assert.deepEqual(headingFor({ right: 1, forward: -1 }, Math.PI), { x: -1, z: -1 });
  assert.deepEqual(headingFor({ right: 0, forward: 0 }, 1), STILL);
});

test("reins send only changes, repeat a stop that came too fast, and give up when forbidden", async () => {
  const { TOO_FAST, FORBIDDEN } = protocol.Refusal_Reason;
  const refusals = [undefined, TOO_FAST, undefined, FORBIDDEN];
  const [sent, failures]: [Heading[], unknown[]] = [[], []];
  const steerOoze = (_: number, heading: Heading) => {
    const reason = refusals[sent.push(heading) - 1];
    return reason ? Promise.reject(new Refused(reason, "no")) : Promise.resolve(create(protocol.AckSchema));
  };
  const reins = new Reins({ steerOoze }, 1, (error) => failures.push(error));
  const east = { x: 1, z: 0 };
  const pull = async (...headings: Heading[]) => {
    for (const heading of headings) {
      reins.pull(heading);
      await turn();
    }
  };
  await pull(STILL, east, east, STILL);
  while (sent.length < 3) await turn();
  await pull(east, STILL, east);
  assert.deepEqual([sent, failures.length], [[east, STILL, STILL, east], 1]);
});
