import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Bodies, contains, type Point, protocol } from "../src/index.js";
import { blocksOf } from "../src/walking/blocks.js";
import { cuboidOfCell, grown, ZERO } from "../src/walking/cuboid.js";
import { type Gait, walk, type Walker } from "../src/walking/walk.js";
import { poseAt, rowOfBlocks } from "./encoding.js";

interface Case {
  name: string;
  solid: number[][];
  liquid: number[][];
  blocks: number[][];
  avatars: number[][];
  start: number[];
  steps: { ticks: number; intent: number[]; carry: number[]; current: number[]; then: number[] }[];
}

const vectorFile = new URL("../../../../tests/vectors/walking.json", import.meta.url);
const { gait, cases } = JSON.parse(readFileSync(vectorFile, "utf8")) as { gait: Gait; cases: Case[] };
const { STANDING, AIRBORNE, SWIMMING } = protocol.Stance;
const pointOf = ([x, y, z]: number[]) => ({ x, y, z });
const boxOf = (numbers: number[]) => ({ low: pointOf(numbers), high: pointOf(numbers.slice(3)) });

for (const { name, solid, liquid, blocks, avatars, start, steps } of cases) {
  test(`golden walk: ${name}`, () => {
    const ground = (cell: Point) => {
      const holds = (box: number[]) => contains(boxOf(box), cell);
      return solid.some(holds) ? { solid: true, liquid: 0 } : { solid: false, liquid: liquid.find(holds)?.[6] ?? 0 };
    };
    const others = { blocks: blocks.map(boxOf), avatars: avatars.map(boxOf) };
    let walker: Walker = { position: pointOf(start), velocity: ZERO, stance: AIRBORNE };
    for (const { ticks, intent, carry, current, then } of steps) {
      const wish = { x: intent[0], z: intent[1], jump: intent[2] === 1, dive: intent[3] === 1 };
      const around = { ...others, carry: pointOf(carry), current: pointOf(current) };
      for (let tick = 0; tick < ticks; tick++) walker = walk(walker, wish, gait, ground, around);
      const stance = [STANDING, AIRBORNE, SWIMMING][then[6]];
      assert.deepEqual(walker, { position: pointOf(then), velocity: pointOf(then.slice(3)), stance });
    }
  });
}

test("a body's blocks within a range are upright cubes, however it is turned", () => {
  const bodies = new Bodies();
  for (const part of rowOfBlocks(1, 40, 5)) bodies.receive(part);
  const blocksNear = (cell: Point, qz: number) => {
    bodies.follow({ bodies: [poseAt(1, [-30, 4.5, 0.5], { qz })], bodiesGone: [] });
    return [...bodies].flatMap((body) => blocksOf(body, grown(cuboidOfCell(cell), 1)));
  };
  const row = [-12, -11].map((x) => cuboidOfCell({ x, y: 4, z: 0 }));
  assert.deepEqual(blocksNear({ x: -11, y: 5, z: 0 }, 0), row);
  assert.deepEqual(blocksNear({ x: -11, y: 5, z: 0 }, 32767), []);
  const top = { low: pointOf([-30.5 * 4096, 23.5 * 4096, 0]), high: pointOf([-29.5 * 4096, 24.5 * 4096, 4096]) };
  assert.deepEqual(blocksNear({ x: -30, y: 24, z: 0 }, 32767), [top]);
});
