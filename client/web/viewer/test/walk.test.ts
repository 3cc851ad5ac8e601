import assert from "node:assert/strict";
import { test } from "node:test";

import { create } from "@bufbuild/protobuf";
import { AVATAR_SIZE, type OwnPose, type Point, protocol } from "@cairn/client";

import { wayFor } from "../src/walk/bearing.js";
import { type Limbs, limbsAfter } from "../src/walk/limbs.js";
import { describeHarm, sortOf } from "../src/walk/news.js";
import { colourOf, nameOf } from "../src/walk/teams.js";
import { Viewpoint } from "../src/walk/viewpoint.js";

const FRAME_SECONDS = 1 / 60;
const standingAt = (x: number, y: number): OwnPose => ({
  position: { x, y, z: 0.5 },
  velocity: { x: 0, y: 0, z: 0 },
  yaw: 0,
  pitch: 0,
  stance: protocol.Stance.STANDING,
});

test("forward is where a walker looks, and its right is +z when it faces +x", () => {
  assert.deepEqual(wayFor({ right: 1, forward: 0 }, 0), { x: 0, z: 1 });
  assert.ok(wayFor({ right: 0, forward: 1 }, -Math.PI / 2).z === -1);
});

test("the camera eases up a step, and comes to rest", () => {
  const viewpoint = new Viewpoint();
  const heightOn = (y: number): number => viewpoint.place(standingAt(0, y), FRAME_SECONDS, () => false).y;
  assert.equal(heightOn(1), 1 + AVATAR_SIZE.eyes);
  const heights = Array.from({ length: 60 }, () => heightOn(2) - AVATAR_SIZE.eyes);
  assert.ok(heights[0] > 1 && heights[0] < 1.3 && heights[59] === 2);
});

test("from behind, the camera stays on the walker's side of a wall", () => {
  const viewpoint = Object.assign(new Viewpoint(), { fromBehind: true });
  const settled = (x: number): number =>
    Array.from(
      { length: 90 },
      () => viewpoint.place(standingAt(x, 1), FRAME_SECONDS, (cell: Point) => cell.x === -1).x,
    )[89];
  assert.deepEqual([settled(10), viewpoint.seesSelf], [6, true]);
  assert.ok(settled(2) >= 0.2 && settled(2) < 0.4);
  assert.ok(settled(0.3) >= 0.2 && !viewpoint.seesSelf);
});

test("legs swing on the move, and stop exactly", () => {
  let limbs: Limbs | undefined;
  const swings = Array.from({ length: 120 }, (_, frame) => {
    limbs = limbsAfter(limbs, standingAt(Math.min(frame, 60) * 0.075, 1), 1000 * FRAME_SECONDS * frame);
    return limbs.swing;
  });
  assert.ok(Math.max(...swings) > 0.7 && Math.min(...swings) < -0.7 && swings[119] === 0);
});

test("a team has one colour, and players without a team or a name are told apart", () => {
  assert.equal(colourOf({ team: "Knights", player: 1 }), colourOf({ team: "Knights", player: 2 }));
  assert.equal(colourOf({ team: "Red", player: 1 }), 0xe5484d);
  assert.notEqual(colourOf({ team: "", player: 1 }), colourOf({ team: "", player: 2 }));
  assert.equal(nameOf({ name: " ", player: 7 }), "Player 7");
});

test("each harm is put in words, and is no deed", () => {
  const { BURNED, SCORCHED, DROWNING, FELL, STRUCK, LANDED } = protocol.Event_Kind;
  const events = [BURNED, SCORCHED, DROWNING, FELL, STRUCK].map((kind) => create(protocol.EventSchema, { kind }));
  assert.ok(events.every((event) => describeHarm(event) !== undefined && sortOf(event) === undefined));
  assert.equal(describeHarm(create(protocol.EventSchema, { kind: LANDED })), undefined);
});
