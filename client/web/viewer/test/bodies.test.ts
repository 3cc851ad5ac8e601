import assert from "node:assert/strict";
import { test } from "node:test";

import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { Bodies, type Body, BodyShape, FILLER_LEVEL, keyOf, type Point, protocol, STAND_IN_LEVEL } from "@cairn/client";
import { Matrix4, Vector3 } from "three";

import { poseAt, rowOfBlocks } from "../../client/test/encoding.js";
import { meshChunk } from "../src/mesh/mesher.js";
import { meshShape } from "../src/mesh/shapes.js";
import { Handover } from "../src/world/handover.js";
import { strongestImpacts } from "../src/world/impacts.js";
import { Track } from "../src/world/track.js";
import { type Box, GLASS, looks, quadsOf, STONE, subjectOf, WATER } from "./meshing.js";

const { BROKE, CAME_LOOSE, HIT, LANDED } = protocol.Event_Kind;
const at = (x: number, y: number, z: number) => ({ x, y, z });
const ZERO = at(0, 0, 0);

function shapeOfRow(length: number, material: number, variant = 0): BodyShape {
  const bodies = new Bodies();
  for (const part of rowOfBlocks(1, length, material, variant)) bodies.receive(part);
  bodies.follow({ bodies: [poseAt(1, [0, 0, 0])], bodiesGone: [] });
  return [...bodies][0].shape;
}

test("a shape is meshed as its blocks would be, with no faces between its parts", () => {
  const [first, second] = meshShape(shapeOfRow(40, STONE, 1).parts, looks);
  const inWorld = subjectOf([{ low: [0, 0, 0], size: [40, 1, 1], material: STONE, variant: 1 }]);
  assert.deepEqual(first.opaque, meshChunk(inWorld).opaque);
  assert.deepEqual([second.low, quadsOf(second.opaque).length], [at(32, 0, 0), 5]);
  const [pane] = meshShape(shapeOfRow(1, GLASS).parts, looks);
  assert.deepEqual([pane.opaque, quadsOf(pane.clear).length], [undefined, 6]);
});

test("stand-ins have flames and no faces, but an older bake's falling blocks are drawn", () => {
  const mesh = (level: number, hasBodies: boolean) =>
    meshChunk(subjectOf([{ low: [5, 5, 5], material: STONE, level, burn: 8 }], undefined, -Infinity, hasBodies));
  for (const level of [STAND_IN_LEVEL, FILLER_LEVEL]) {
    assert.deepEqual([mesh(level, true).opaque, mesh(level, true).lights.length], [undefined, 1]);
  }
  assert.ok(mesh(STAND_IN_LEVEL, false).opaque);
});

test("a pool runs level to the middle of a hull's stand-ins, and right through a raft's first", () => {
  const pool: Box[] = [
    { low: [-1, -1, -1], size: [34, 5, 34], material: WATER, level: 255 },
    { low: [-1, 4, -1], size: [34, 1, 34], material: WATER, level: 102 },
  ];
  const hull: Box[] = [
    { low: [10, 2, 10], size: [6, 4, 6], material: STONE, level: STAND_IN_LEVEL },
    { low: [11, 3, 11], size: [4, 3, 4], material: 0 },
  ];
  const quads = quadsOf(meshChunk(subjectOf([...pool, ...hull]), subjectOf(pool)).clear);
  assert.ok(quads.every(({ face }) => face.id === 2));
  const surface = quads.filter(({ points }) => points[0][1] > 2);
  assert.ok(surface.every(({ points }) => points.every(([, y]) => Math.abs(y - 4.4) < 0.01)));
  const areaOf = (tops: typeof quads) =>
    tops.reduce((sum, { points: [a, , c] }) => sum + Math.abs((c[0] - a[0]) * (c[2] - a[2])), 0);
  assert.equal(areaOf(surface), 32 * 32 - 5 * 5);
  const roundRaft = quadsOf(meshChunk(subjectOf([...pool, hull[0]])).clear);
  assert.equal(areaOf(roundRaft.filter(({ points }) => points[0][1] > 2)), 32 * 32 - 4 * 4);

  const movedOff = quadsOf(meshChunk(subjectOf(pool), subjectOf([...pool, hull[0]])).clear);
  assert.deepEqual(new Set(movedOff.flatMap(({ rises }) => rises)), new Set([0]));
});

function rowAt(position: Point, length: number, rest: Partial<Body> = {}): Body {
  const shape = new BodyShape(at(length, 1, 1), at(length / 2, 0.5, 0.5), length, []);
  return { id: 1, shape, position, rotation: { ...ZERO, w: 1 }, velocity: ZERO, spin: ZERO, ...rest };
}

function drawnAt(track: Track, corner: Point, nowMs: number): number[] {
  const place = new Vector3().applyMatrix4(track.place(new Matrix4(), corner, nowMs));
  return place.toArray().map((part) => Math.round(100 * part) / 100 + 0);
}

test("a body sets off from its cells, and is eased along and round from wherever it is drawn", () => {
  const first = rowAt(at(12, 4.5, 0.5), 4, { velocity: at(0, -20, 0) });
  const track = new Track(first, 0.05);
  track.follow(first, 0, 100);
  assert.deepEqual(drawnAt(track, track.origin, 0), [10, 5, 0]);
  assert.deepEqual(drawnAt(track, track.origin, 50), [10, 4.5, 0]);
  track.follow({ ...first, position: at(12, 3, 0.5), rotation: { x: 0, y: 1, z: 0, w: 0 } }, 50, 100);
  assert.deepEqual(drawnAt(track, track.origin, 50), [10, 4.5, 0]);
  assert.deepEqual(drawnAt(track, track.origin, 100), [11.5, 3.5, 2.5]);
  assert.deepEqual(drawnAt(track, track.origin, Infinity), [14, 2.5, 1]);
});

test("when a body loses an end, neither its old mesh nor its new one jumps", () => {
  const rotation = { x: 0, y: 0, z: Math.SQRT1_2, w: Math.SQRT1_2 };
  const track = new Track(rowAt(at(0.5, 15, 0.5), 10, { rotation }), 0.05);
  const old = track.origin;
  track.follow(rowAt(at(0.5, 17, 0.5), 6, { rotation }), 0, 100);
  for (const nowMs of [0, 50, 100]) {
    assert.deepEqual(drawnAt(track, old, nowMs), [1, 10, 0]);
    assert.deepEqual(drawnAt(track, track.origin, nowMs), [1, 14, 0]);
  }
});

function handingOver() {
  const bodies = new Bodies();
  const listeners = new Map<string, unknown>();
  const on = (name: string, listener: unknown) => (listeners.set(name, listener), () => undefined);
  const [shown, eases, chunks]: [number[], number[], string[]] = [[], [], []];
  const handover = new Handover(
    { bodies, on, welcome: create(protocol.WelcomeSchema, { ticksPerSecond: 20 }) },
    { show: (_, parts) => shown.push(parts.length), moved: (easeMs) => eases.push(easeMs) },
    (chunk) => chunks.push(keyOf(chunk)),
  );
  const tick = (fields: MessageInitShape<typeof protocol.TickSchema>, shapes: protocol.Shape[] = []) => {
    const message = create(protocol.TickSchema, fields);
    for (const shape of shapes) bodies.receive(shape);
    bodies.follow(message);
    (listeners.get("tick") as (tick: protocol.Tick) => void)(message);
  };
  const take = () => {
    const { reshapings, show } = handover.take();
    return () => show(new Map(reshapings.map((each) => [each, meshShape(each.shape.parts, looks)])));
  };
  return { handover, shown, eases, chunks, tick, take };
}

test("a body whose poses come in every fourth tick is eased until the next, unless it has rested", (t) => {
  let nowMs = 0;
  t.mock.method(performance, "now", () => nowMs);
  const { eases, tick } = handingOver();
  tick({}, rowOfBlocks(1, 4, STONE));
  for (let number = 1; number <= 40; number++) {
    nowMs += 50;
    tick({ bodies: [1, 2, 6, 10, 40].includes(number) ? [poseAt(1, [number, 16, 16])] : [] });
  }
  assert.deepEqual(eases, [75, 75, 300, 300, 75]);
});

test("a body comes and goes only with the batch that has its chunks", () => {
  const { handover, shown, chunks, tick, take } = handingOver();
  tick({ bodies: [poseAt(1, [32, 16, 16])] }, rowOfBlocks(1, 4, STONE));
  const showFirst = take();
  tick({ bodies: [poseAt(1, [16, 16, 16])] });
  tick({ bodiesGone: [1] });
  assert.deepEqual(chunks, ["0,0,0", "1,0,0", "0,0,0"]);
  showFirst();
  assert.deepEqual([shown, handover.backlog], [[1], 1]);
  take()();
  assert.deepEqual([shown, handover.backlog], [[1, 0], 0]);
});

test("the cells of a piece stay drawn while its shape is on the way", () => {
  const [first, last] = rowOfBlocks(1, 40, STONE);
  const events = [{ kind: CAME_LOOSE, body: 1, place: { high: at(39, 0, 0) } }];
  for (const end of [{ bodies: [poseAt(1, [0, 0, 0])] }, { bodiesGone: [1] }, { pendingChunks: 0 }]) {
    const { handover, tick } = handingOver();
    tick({ events, pendingChunks: 1 }, [first]);
    assert.deepEqual([handover.holdsBack(at(1, 0, 0)), handover.holdsBack(at(2, 0, 0))], [true, false]);
    tick({ pendingChunks: 5, ...end }, [last]);
    assert.ok(!handover.holdsBack(at(1, 0, 0)));
  }
});

test("of a tick's impacts only the strongest few are shown, by speed and blocks", () => {
  const events = [
    { kind: HIT, speed: 2, blocks: 500n },
    { kind: HIT, speed: 10, blocks: 0n },
    { kind: BROKE, speed: 60, blocks: 900n },
    { kind: LANDED, drop: 30, blocks: 500n },
    { kind: HIT, speed: 10, blocks: 500n },
  ].map((fields) => create(protocol.EventSchema, fields));
  const chosen = (most: number) => strongestImpacts(events, 10, most).map(({ event }) => events.indexOf(event));
  assert.deepEqual(
    [chosen(9), chosen(2)],
    [
      [3, 4, 1],
      [3, 4],
    ],
  );
});
