import { create } from "@bufbuild/protobuf";
import xxhash from "xxhash-wasm";

import { type Chunk, type Point, protocol } from "../src/index.js";

const hasher = await xxhash();

export const PLANE_BYTES = 32 ** 3;
export type Run = [plane: number, first: number, count: number, value: number];

/** All four planes of a chunk, one after another. */
export function cellsFrom(runs: Run[]): Uint8Array {
  const cells = new Uint8Array(4 * PLANE_BYTES);
  for (const [plane, first, count, value] of runs) {
    cells.subarray(plane * PLANE_BYTES, (plane + 1) * PLANE_BYTES).fill(value, first, first + count);
  }
  return cells;
}

export function holds(chunk: Chunk | undefined, cells: Uint8Array): boolean {
  const planes = chunk?.planes.map((plane) => plane ?? new Uint8Array(PLANE_BYTES)) ?? [];
  return Buffer.concat(planes).equals(cells);
}

function layersOf(cells: Uint8Array): { seed: number; bytes: Uint8Array }[] {
  const layers = Array.from({ length: 128 }, (_, seed) => ({
    seed,
    bytes: cells.slice(seed * 1024, (seed + 1) * 1024),
  }));
  return layers.filter(({ bytes }) => bytes.some((byte) => byte !== 0));
}

/** A zstd frame of uncompressed blocks, since Node 18 has no compressor. The golden vectors cover compressed ones. */
function zstdFrame(blocks: Uint8Array[]): Uint8Array[] {
  const header = Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0, 0);
  const parts = blocks.flatMap((block, index) => {
    const word = (block.length << 3) | (index === blocks.length - 1 ? 1 : 0);
    return [Uint8Array.of(word, word >> 8, word >> 16), block];
  });
  return [header, ...parts];
}

/** The server's side of the codec. */
export function encode(before: Uint8Array, after: Uint8Array): { data: Uint8Array; checksum: bigint } {
  const changed = layersOf(after.map((byte, index) => byte - before[index]));
  const masks = new Uint8Array(16);
  for (const { seed } of changed) masks[seed >> 3] |= 1 << (seed & 7);
  const parts = [Uint8Array.of(1), ...zstdFrame([masks, ...changed.map(({ bytes }) => bytes)])];
  return {
    data: Buffer.concat(changed.length > 0 ? parts : []),
    checksum: layersOf(after).reduce((sum, { seed, bytes }) => sum ^ hasher.h64Raw(bytes, BigInt(seed)), 0n),
  };
}

/** The messages of a shape that is a row of blocks along x, each of weight 1. */
export function rowOfBlocks(body: number, length: number, material: number, variant = 0): protocol.Shape[] {
  const parts = Math.ceil(length / 32);
  const whole = { size: { x: length, y: 1, z: 1 }, centre: { x: length / 2, y: 0.5, z: 0.5 }, weight: length };
  return Array.from({ length: parts }, (_, part) => {
    const count = Math.min(length - 32 * part, 32);
    const cells = cellsFrom([
      [0, 0, count, material],
      [2, 0, count, variant],
    ]);
    const chunk = { chunk: { x: part }, ...encode(cellsFrom([]), cells) };
    return create(protocol.ShapeSchema, { body, part, parts, chunk, ...(part === 0 && whole) });
  });
}

/** The message of a body at a point, which is not turned unless `rest` says so. */
export function poseAt(
  id: number,
  at: number[],
  rest: { qz?: number; velocity?: Point; spin?: Point } = {},
): protocol.Body {
  const [x, y, z] = at.map((cells) => BigInt(Math.round(256 * cells)));
  return create(protocol.BodySchema, { id, x, y, z, qw: 32767, ...rest });
}
