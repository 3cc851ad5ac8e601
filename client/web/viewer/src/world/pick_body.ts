import { AXES, type Body, contains, inverseOf, type Point, pointFrom, rotated, toShape, toWorld } from "@cairn/client";

import { distanceTo, pick, type Ray } from "./pick.js";

export interface BodyHit {
  body: Body;
  /** Of the block that was hit. */
  material: number;
  /** In the world. */
  point: Point;
  distance: number;
}

/** The first block of any body along a ray, of those at points that are `shown`. */
export function pickBody(ray: Ray, bodies: Iterable<Body>, shown: (point: Point) => boolean): BodyHit | undefined {
  let nearest: BodyHit | undefined;
  for (const body of bodies) {
    const hit = passesNear(ray, body) ? hitOn(body, ray, shown) : undefined;
    if (hit && hit.distance < (nearest?.distance ?? Infinity)) nearest = hit;
  }
  return nearest;
}

/** It spares most of the thousands of bodies a closer look, in each frame. */
function passesNear({ origin, direction }: Ray, { position, shape: { size } }: Body): boolean {
  const [x, y, z] = AXES.map((axis) => position[axis] - origin[axis]);
  const along = x * direction.x + y * direction.y + z * direction.z;
  return x * x + y * y + z * z - along * along <= size.x ** 2 + size.y ** 2 + size.z ** 2;
}

function hitOn(body: Body, ray: Ray, shown: (point: Point) => boolean): BodyHit | undefined {
  const { shape, rotation } = body;
  const inShape = { origin: toShape(body, ray.origin), direction: rotated(inverseOf(rotation), ray.direction) };
  const box = { low: pointFrom(() => 0), high: pointFrom((axis) => shape.size[axis] - 1) };
  const stops = (cell: Point) =>
    shape.cell(cell).material !== 0 &&
    shown(
      toWorld(
        body,
        pointFrom((axis) => cell[axis] + 0.5),
      ),
    );
  const hit = pick(inShape.origin, inShape.direction, box, stops);
  if (!hit || !contains(box, hit.cell)) return undefined;
  const distance = distanceTo(hit, inShape);
  const point = pointFrom((axis) => ray.origin[axis] + distance * ray.direction[axis]);
  return { body, material: shape.cell(hit.cell).material, point, distance };
}
