import assert from "node:assert/strict";
import { test } from "node:test";

import { lengthOf } from "../src/avatars/pose.js";
import { type Point, protocol, STAND_IN_LEVEL } from "../src/index.js";
import { cuboidOfCell, difference, inCells, inPoints } from "../src/walking/cuboid.js";
import { extentAt } from "../src/walking/walk.js";
import { DistantServer, FRAME_MS, STONE, TICK_MS, WATER } from "./distant_server.js";
import { poseAt, rowOfBlocks, type Run } from "./encoding.js";

/** In cells. */
const STRIDE_PER_FRAME = ((922 / 4096) * FRAME_MS) / TICK_MS;

const stepsOf = (places: Point[]): Point[] => places.slice(1).map((place, at) => difference(place, places[at]));
const longest = (steps: Point[]): number => Math.max(...steps.map(lengthOf));
/** Across the world at one x, three high. */
const wall = (x: number, plane: number, value: number): Run[] =>
  Array.from({ length: 96 }, (_, row) => [plane, 1024 + 32 * row + x, 1, value]);

function assertAgreed(server: DistantServer): void {
  server.client.avatar.steer({ x: 0, z: 0, jump: false });
  assert.deepEqual(server.run(4000).at(-1), inCells(server.walker.position));
}

test("at 150 ms of delay, an avatar answers within a tick and is never corrected", async (t) => {
  const server = new DistantServer(t);
  server.jitterMs = 20;
  const { avatar } = (await server.admit()).client;
  const truth = new Map<number, Point>();
  const record = (): void => void truth.set(server.tick, inCells(server.walker.position));
  avatar.steer({ x: 1 });
  const places = server.run(TICK_MS + FRAME_MS, record);
  assert.ok((places.at(-1)?.x ?? 0) > 8.5, "it has set off");
  assert.equal(inCells(server.walker.position).x, 8.5, "before the server has heard");
  const turn = (): void => {
    const yaw = server.nowMs / 700;
    avatar.steer({ x: Math.cos(yaw), z: Math.sin(yaw), yaw, jump: server.nowMs % 1500 < 100 });
    record();
  };
  places.push(...server.run(20_000, turn));

  // Each place that was drawn lies on the path that the server took later.
  server.run(500, record);
  const path = [...truth.values()];
  const offPath = (place: Point): number =>
    Math.min(
      ...stepsOf(path).map(
        (step, at) =>
          lengthOf(difference(place, path[at])) + lengthOf(difference(place, path[at + 1])) - lengthOf(step),
      ),
    );
  assert.ok(Math.max(...places.filter((_, at) => at % 7 === 0).map(offPath)) < 1e-9);
  const paces = stepsOf(places.slice(50)).map(({ x, z }) => Math.hypot(x, z) / STRIDE_PER_FRAME);
  assert.ok(Math.min(...paces) > 0.7 && Math.max(...paces) < 1.25, `${Math.min(...paces)} to ${Math.max(...paces)}`);
  assert.ok(server.inputs.every(({ early }) => early >= 0 && early <= 4));
  assert.ok(server.inputs.length <= 21 * 20, "one a tick at most");
  assertAgreed(server);
});

test("the first input of an avatar that was not asked for comes in time", async (t) => {
  const server = new DistantServer(t);
  server.delayMs = 300;
  const { avatar } = (await server.admit({ asks: false })).client;
  avatar.steer({ x: 1 });
  const steps = stepsOf(server.run(1500));
  const [{ early }] = server.inputs;
  assert.ok(early >= 0 && early <= 3, `${early} ticks early`);
  assert.ok(steps.every(({ x }) => x >= 0));
  assertAgreed(server);
});

test("only changes are sent, and a jump that is let go at once still counts", async (t) => {
  const server = await new DistantServer(t).admit();
  const { avatar } = server.client;
  const before = server.inputs.length;
  server.run(1000, () => avatar.steer({ x: 3, z: -4, yaw: -Math.PI / 2, pitch: 2 }));
  const sent = server.inputs.slice(before).map(({ input: { x, z, yaw, pitch } }) => [x, z, yaw, pitch]);
  assert.deepEqual(sent, [[76, -102, 192, 64]]);
  avatar.steer({ jump: true });
  avatar.steer({ jump: false });
  assert.ok(server.run(500).some(({ y }) => y > 2));
  assert.deepEqual(
    server.inputs.slice(before + 1).map(({ input }) => input.jump),
    [true, false],
  );
  assertAgreed(server);
});

test("the lead follows the delay, up and down", async (t) => {
  const server = await new DistantServer(t).admit();
  const fidget = (): void => server.client.avatar.steer({ x: server.nowMs % 400 < 200 ? 1 : -1 });
  for (const delayMs of [500, 40]) {
    server.delayMs = delayMs;
    server.run(9000, fidget);
    const earlies = server.inputs.slice(-8).map(({ early }) => early);
    assert.ok(
      earlies.every((early) => early >= 0 && early <= 2),
      `${delayMs} ms: ${earlies.join()}`,
    );
  }
  assertAgreed(server);
});

test("a blow that was not foreseen is eased in, and a move across the world is not", async (t) => {
  const server = await new DistantServer(t).admit();
  server.knock({ x: 1500, y: 800, z: 0 });
  const places = server.run(2000);
  assert.ok(longest(stepsOf(places)) < 0.35 && (places.at(-1)?.x ?? 0) > 12);
  server.walker.position = inPoints({ x: 3, y: 1, z: 28 });
  assert.equal(stepsOf(server.run(1000)).filter((step) => lengthOf(step) > 0.01).length, 1);
  assertAgreed(server);
});

test("walls and the world's sides stop it, stand-ins do not, and it swims", async (t) => {
  const server = await new DistantServer(t).admit();
  server.build([...wall(11, 0, STONE), ...wall(11, 1, STAND_IN_LEVEL), ...wall(14, 0, STONE)]);
  server.run(200);
  server.client.avatar.steer({ x: 1, z: -1 });
  const places = server.run(4000);
  assert.ok(places.every(({ x, z }) => x < 13.701 && z > 0.299));
  assert.ok(stepsOf(places).every(({ x, z }) => x >= 0 && z <= 0) && (places.at(-1)?.x ?? 0) > 13.7);
  server.build([
    [0, 1024, 4096, WATER],
    [1, 1024, 4096, 255],
  ]);
  assertAgreed(server);
  assert.equal(server.client.avatar.pose()?.stance, protocol.Stance.SWIMMING);
});

test("nothing is foreseen in a chunk that has yet to come", async (t) => {
  const server = new DistantServer(t);
  server.pendingChunks = 1;
  server.walker.position = inPoints({ x: 40, y: 0, z: 8 });
  const { avatar } = (await server.admit()).client;
  const isAhead = (): boolean => (avatar.pose()?.position.x ?? 0) > (avatar.confirmed?.x ?? 0);
  avatar.steer({ x: 1 });
  server.run(1000, () => assert.ok(!isAhead()));
  assert.ok((avatar.pose()?.position.x ?? 0) > 42, "it follows the server");
  server.pendingChunks = 0;
  server.run(600);
  assert.ok(isAhead());
});

test("a fall that the server never makes is taken back", async (t) => {
  const server = await new DistantServer(t).admit();
  server.deck = [cuboidOfCell({ x: 8, y: 9, z: 8 })];
  server.walker.position = inPoints({ x: 8.5, y: 10, z: 8.5 });
  assert.ok(
    server
      .run(5000)
      .slice(100)
      .every(({ y }) => y > 8.5),
  );
});

test("another avatar bars its way, though its place is rounded", async (t) => {
  const server = await new DistantServer(t).admit();
  server.avatars = [extentAt({ x: 12 * 4096 + 60, y: 4096, z: 8.5 * 4096 })];
  const entered = [{ id: 9, x: 12n * 64n, y: 64n, z: 544n }];
  server.send({ case: "avatars", value: { tick: BigInt(server.tick), entered } });
  server.client.avatar.steer({ x: 1 });
  assert.ok(server.run(3000).every(({ x }) => x < 11.42));
  assertAgreed(server);
});

test("a rider is drawn steadily at its place on the body", async (t) => {
  const server = new DistantServer(t);
  server.deck = [0, 1, 2, 3].map((x) => cuboidOfCell({ x: 7 + x, y: 5, z: 8 }));
  server.walker.position = inPoints({ x: 8.5, y: 6, z: 8.5 });
  const { client } = await server.admit();
  for (const value of rowOfBlocks(3, 4, STONE)) server.send({ case: "shape", value });
  server.carry = { x: 512, y: 0, z: 0 };
  const velocity = { x: 40, y: 0, z: 0 };
  server.poses = () => [poseAt(3, [server.deck[2].low.x / 4096, 5.5, 8.5], { velocity })];
  server.run(1500);
  const places = server.run(3000, () => {
    const aboard = (client.avatar.pose()?.position.x ?? 0) - (client.bodies.get(3)?.position.x ?? 0);
    assert.ok(Math.abs(aboard + 0.5) < 0.2, String(aboard));
  });
  assert.ok(stepsOf(places).every(({ x, y }) => Math.abs(x - 0.025) < 0.005 && Math.abs(y) < 1e-3));
});

test("it stops for a pause, and stays near a server that is slow or stalls", async (t) => {
  const server = await new DistantServer(t).admit();
  const { avatar } = server.client;
  avatar.steer({ z: 0.2 });
  server.paused = true;
  assert.ok(longest(stepsOf(server.run(3000).slice(100))) < 1e-3);
  server.paused = false;
  for (const tickMs of [120, 5000, TICK_MS]) {
    server.tickMs = tickMs;
    server.run(5000, () => avatar.steer({ yaw: server.nowMs / 100 }));
    assert.ok(Math.abs((avatar.pose()?.position.z ?? 0) - inCells(server.walker.position).z) < 1);
  }
  assertAgreed(server);
});

test("another avatar glides evenly from where it stood, and turns the short way", async (t) => {
  const server = new DistantServer(t);
  server.jitterMs = 30;
  const { avatars } = (await server.admit()).client;
  server.send({ case: "avatars", value: { tick: BigInt(server.tick), entered: [{ id: 9, yaw: 250 }] } });
  server.run(2000);
  const places: Point[] = [];
  let told = server.tick;
  server.run(5000, () => {
    if (server.tick >= told + 2) {
      told = server.tick;
      server.send({ case: "avatars", value: { tick: BigInt(told), moves: Uint8Array.of(9, 64, 0, 0, 6, 65) } });
    }
    const [{ position, yaw }] = avatars.shown();
    assert.ok(Math.cos(yaw) > 0.98);
    places.push(position);
  });
  const paces = stepsOf(places).map(({ x }) => x / 0.05);
  const moving = paces.slice(paces.findIndex((pace) => pace > 0) + 1);
  assert.ok(moving.length > 450 && moving.every((pace) => pace > 0.79 && pace < 1.21), moving.join());
});
