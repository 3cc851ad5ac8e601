import assert from "node:assert/strict";
import { test } from "node:test";

import { AXES, Bodies, cellsAround, type Point, type protocol, toShape, toWorld } from "../src/index.js";
import { poseAt, rowOfBlocks } from "./encoding.js";

const at = (x: number, y: number, z: number) => ({ x, y, z });

function watched() {
  const bodies = new Bodies();
  const heard: string[] = [];
  bodies.on("change", ({ id, shape }, before) => {
    heard.push(`${before ? (before.shape === shape ? "moved" : "reshaped") : "came"} ${id}`);
  });
  bodies.on("gone", ({ id }) => heard.push(`gone ${id}`));
  bodies.on("mismatch", (id) => heard.push(`mismatch ${id}`));
  const tick = (shapes: protocol.Shape[], poses: protocol.Body[], bodiesGone: number[] = []) => {
    for (const shape of shapes) bodies.receive(shape);
    bodies.follow({ bodies: poses, bodiesGone });
  };
  return { bodies, heard, tick };
}

function assertNear(point: Point, expected: Point): void {
  assert.ok(
    AXES.every((axis) => Math.abs(point[axis] - expected[axis]) < 1e-9),
    JSON.stringify(point),
  );
}

test("a body has its blocks, and its pose in plain units", () => {
  const { bodies, tick } = watched();
  const quarterTurn = { qz: 32767, velocity: at(24, 0, -16), spin: at(0, 128, 0) };
  tick(rowOfBlocks(7, 40, 5, 9), [poseAt(7, [-100.25, 50, 3.5], quarterTurn)]);
  const [body] = bodies;
  const { shape, position, velocity, spin } = body;
  assert.deepEqual([position, velocity, spin], [at(-100.25, 50, 3.5), at(1.5, 0, -1), at(0, 0.5, 0)]);
  assert.deepEqual([shape.size, shape.centre, shape.weight], [at(40, 1, 1), at(20, 0.5, 0.5), 40]);
  assert.deepEqual(shape.cell(at(39, 0, 0)), { material: 5, variant: 9 });
  for (const outside of [at(40, 0, 0), at(-1, 0, 0), at(0, 1, 0), at(0, 0, 1)]) {
    assert.equal(shape.cell(outside).material, 0);
  }
  assertNear(toWorld(body, at(40, 0.5, 0)), at(-100.25, 70, 3));
  assertNear(toShape(body, at(-100.25, 70, 3)), at(40, 0.5, 0));
  const { low, high } = cellsAround({ ...body, position: at(0.25, 0.25, 0.25) });
  assert.deepEqual([low, high], [at(-1, -20, -1), at(0, 20, 0)]);
});

test("a new shape takes effect with the first pose after its last part", () => {
  const { bodies, heard, tick } = watched();
  const [first, last] = rowOfBlocks(1, 40, 5);
  const pose = poseAt(1, [0, 0, 0]);
  tick(rowOfBlocks(1, 3, 5), [pose]);
  tick([first], [pose]);
  tick([last], []);
  assert.equal(bodies.get(1)?.shape.size.x, 3);
  tick([], [pose]);
  tick([], []);
  assert.deepEqual([bodies.get(1)?.shape.size.x, heard], [40, ["came 1", "moved 1", "reshaped 1"]]);
});

test("a body that is gone takes its unfinished shape with it, even if it never had a pose", () => {
  const { bodies, heard, tick } = watched();
  const [first, last] = rowOfBlocks(2, 40, 5);
  tick([...rowOfBlocks(1, 3, 5), first], [poseAt(1, [0, 0, 0])]);
  tick([], [], [1, 2, 3]);
  tick([last], [poseAt(1, [0, 0, 0]), poseAt(2, [0, 0, 0])]);
  assert.deepEqual([bodies.size, heard], [0, ["came 1", "gone 1"]]);
});

test("a shape that is damaged or lacks a part hides its body until another comes", () => {
  const faults: ((parts: protocol.Shape[]) => unknown)[] = [
    ([, { chunk }]) => chunk && (chunk.checksum ^= 1n),
    ([, { chunk }]) => chunk && (chunk.data = chunk.data.subarray(0, 20)),
    (parts) => parts.splice(1, 1),
  ];
  for (const spoil of faults) {
    const { heard, tick } = watched();
    const [parts, pose] = [rowOfBlocks(1, 70, 5), poseAt(1, [0, 0, 0])];
    spoil(parts);
    for (const shape of [rowOfBlocks(1, 3, 5), parts, [], rowOfBlocks(1, 2, 5)]) tick(shape, [pose]);
    assert.deepEqual(heard, ["came 1", "gone 1", "mismatch 1", "came 1"]);
  }
});
