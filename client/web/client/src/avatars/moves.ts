import { Malformed } from "../errors.js";
import type { Point } from "../geometry.js";
import type { Stance } from "../protocol.js";

/** In the units of the wire. */
export interface Move {
  id: number;
  by: Point;
  yaw: number;
  pitch: number;
  stance: Stance;
}

const LONGEST_VARINT = 10;

/** Reads `Avatars.moves`. */
export function movesIn(bytes: Uint8Array): Move[] {
  let at = 0;
  const byte = (): number => {
    if (at === bytes.length) throw new Malformed("an avatar's move is cut short");
    return bytes[at++];
  };
  // A move across a large world outgrows the 32 bits of a shift.
  const varint = (): number => {
    for (let value = 0, place = 0; place < LONGEST_VARINT; place++) {
      const next = byte();
      value += (next & 127) * 128 ** place;
      if (next < 128) return value;
    }
    throw new Malformed("a number in an avatar's move is too long");
  };
  const zigzag = (): number => {
    const value = varint();
    return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
  };
  const moves: Move[] = [];
  while (at < bytes.length) {
    const [id, by, yaw, last] = [varint(), { x: zigzag(), y: zigzag(), z: zigzag() }, byte(), byte()];
    moves.push({ id, by, yaw, pitch: 4 * ((last >> 2) - 16), stance: last & 3 });
  }
  return moves;
}
