import xxhash from "xxhash-wasm";

import type { Chunk } from "../src/index.js";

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
