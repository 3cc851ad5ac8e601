import { type Point, pointFrom, type Region } from "./geometry.js";
import type { Body as BodyMessage } from "./protocol.js";
import type { BodyShape } from "./shape.js";

/** A quaternion of length 1. */
export interface Rotation extends Point {
  w: number;
}

export interface Motion {
  /** In cells a second. */
  velocity: Point;
  /** In radians a second, about the axis that it points along. */
  spin: Point;
}

/** A loose piece, as it was at one tick. */
export interface Body extends Motion {
  id: number;
  /** The same object until the body gains or loses blocks. */
  shape: BodyShape;
  /** Of the shape's centre, in cells. */
  position: Point;
  rotation: Rotation;
}

/** The levels that make a block a stand-in: for a block of a body, or to close a gap between such. */
export const STAND_IN_LEVEL = 1;
export const FILLER_LEVEL = 3;

export function bodyOf(message: BodyMessage, shape: BodyShape): Body {
  const { id, qx, qy, qz, qw, velocity, spin } = message;
  const length = Math.hypot(qx, qy, qz, qw);
  return {
    id,
    shape,
    position: pointFrom((axis) => Number(message[axis]) / 256),
    rotation:
      length > 0 ? { x: qx / length, y: qy / length, z: qz / length, w: qw / length } : { x: 0, y: 0, z: 0, w: 1 },
    velocity: pointFrom((axis) => (velocity?.[axis] ?? 0) / 16),
    spin: pointFrom((axis) => (spin?.[axis] ?? 0) / 256),
  };
}

export function rotated({ x, y, z, w }: Rotation, vector: Point): Point {
  const tx = 2 * (y * vector.z - z * vector.y);
  const ty = 2 * (z * vector.x - x * vector.z);
  const tz = 2 * (x * vector.y - y * vector.x);
  return {
    x: vector.x + w * tx + y * tz - z * ty,
    y: vector.y + w * ty + z * tx - x * tz,
    z: vector.z + w * tz + x * ty - y * tx,
  };
}

export function inverseOf({ x, y, z, w }: Rotation): Rotation {
  return { x: -x, y: -y, z: -z, w };
}

/** Where a point of a body's shape is in the world. */
export function toWorld({ shape, position, rotation }: Body, point: Point): Point {
  const offset = pointFrom((axis) => point[axis] - shape.centre[axis]);
  const turned = rotated(rotation, offset);
  return pointFrom((axis) => position[axis] + turned[axis]);
}

/** Where a point of the world is in a body's shape. */
export function toShape({ shape, position, rotation }: Body, point: Point): Point {
  const offset = pointFrom((axis) => point[axis] - position[axis]);
  const turned = rotated(inverseOf(rotation), offset);
  return pointFrom((axis) => shape.centre[axis] + turned[axis]);
}

/** The cells of the world that the box of a body's shape may reach into. */
export function cellsAround(body: Body): Region {
  const { x, y, z } = body.shape.size;
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) =>
    toWorld(body, { x: bits & 1 ? x : 0, y: bits & 2 ? y : 0, z: bits & 4 ? z : 0 }),
  );
  return {
    low: pointFrom((axis) => Math.floor(Math.min(...corners.map((corner) => corner[axis])))),
    high: pointFrom((axis) => Math.ceil(Math.max(...corners.map((corner) => corner[axis]))) - 1),
  };
}
