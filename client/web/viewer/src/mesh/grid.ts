export const EDGE = 32;
export const PADDED_EDGE = EDGE + 2;
export const PADDED_CELLS = PADDED_EDGE ** 3;

export const EAST = 1;
export const SOUTH = PADDED_EDGE;
export const UP = PADDED_EDGE * PADDED_EDGE;
/** By axis: x, y, z. */
export const STRIDES = [EAST, UP, SOUTH];

/** To the four cells that meet at a vertical edge, from the one to its south-east. */
export const AROUND_POST = [0, -EAST, -SOUTH, -EAST - SOUTH];

/** Each part is from -1 to 32. */
export function paddedIndex(x: number, y: number, z: number): number {
  return (x + 1) * EAST + (y + 1) * UP + (z + 1) * SOUTH;
}

export type Triple = [x: number, y: number, z: number];

/** All that a chunk's mesh depends on. The planes have a border of one cell. */
export interface Neighbourhood {
  material: Uint8Array;
  level: Uint8Array;
  variant: Uint8Array;
  burn: Uint8Array;
  /** Planes 0 and 1 of the overlay's channel, if there is one. */
  readings: Uint8Array[];
  /** The flow channel's velocities along x, y and z. Absent if all is still. */
  flow?: Int8Array[];
  /** The y of the world's lowest layer, from its corner. What is there rests on the bottom of the world. */
  floor: number;
  /** The oozes' particles in and near it, by material, in cells from its corner. */
  particles: Map<number, Triple[]>;
  /** Without any, a block of level 1 is no stand-in: it is falling in an older bake, and is drawn. */
  hasBodies: boolean;
}

/** One of a cell's six faces. Its axes `u` and `v` turn anticlockwise as seen from outside. */
export interface Face {
  id: number;
  axis: number;
  u: number;
  v: number;
  /** 1 on the cell's far side along `axis`, and 0 on its near side. */
  side: number;
  /** To the cell that it looks at. */
  step: number;
}

/** +x, -x, +y, -y, +z, -z, as the shaders number them. */
export const FACES: Face[] = [0, 1, 2, 3, 4, 5].map((id) => {
  const axis = id >> 1;
  const side = 1 - (id & 1);
  return { id, axis, side, u: (axis + 2 - side) % 3, v: (axis + 1 + side) % 3, step: STRIDES[axis] * (2 * side - 1) };
});
export const TOP = FACES[2];

/** A face's corners along `u` and `v`, in drawing order. */
export const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];
