// XXH64 in plain JavaScript. WebAssembly would have to be awaited, and a content security policy may forbid it.

const PRIME_1 = 0x9e3779b185ebca87n;
const PRIME_2 = 0xc2b2ae3d27d4eb4fn;
const PRIME_3 = 0x165667b19e3779f9n;
const PRIME_4 = 0x85ebca77c2b2ae63n;
const LANES = [
  { start: PRIME_1 + PRIME_2, turn: 1n },
  { start: PRIME_2, turn: 7n },
  { start: 0n, turn: 12n },
  { start: -PRIME_1, turn: 18n },
];
const STRIPE_BYTES = 8 * LANES.length;

const wrap = (value: bigint) => BigInt.asUintN(64, value);
const rotate = (value: bigint, bits: bigint) => wrap(value << bits) | (value >> (64n - bits));
const halvesOf = (value: bigint) => [value, value >> 32n].map((half) => Number(BigInt.asIntN(32, half)));

const [LOW_1, HIGH_1] = halvesOf(PRIME_1);
const [LOW_2, HIGH_2] = halvesOf(PRIME_2);

/** The upper half of a product of unsigned words. A double is near enough once the exact lower half is taken off. */
function carryOf(a: number, b: number): number {
  return (((a >>> 0) * (b >>> 0) - (Math.imul(a, b) >>> 0)) / 2 ** 32 + 0.5) | 0;
}

/** Takes in every fourth 64-bit word, in 32-bit halves, which are many times faster than a BigInt. */
function runLane(words: DataView, first: number, start: bigint): bigint {
  let [low, high] = halvesOf(start);
  for (let at = first; at < words.byteLength; at += STRIPE_BYTES) {
    const inLow = words.getInt32(at, true);
    const inHigh = words.getInt32(at + 4, true);
    const sumLow = (low + Math.imul(inLow, LOW_2)) | 0;
    const productHigh = (carryOf(inLow, LOW_2) + Math.imul(inLow, HIGH_2) + Math.imul(inHigh, LOW_2)) | 0;
    const sumHigh = (high + productHigh + Number(sumLow >>> 0 < low >>> 0)) | 0;
    const turnedLow = (sumLow << 31) | (sumHigh >>> 1);
    const turnedHigh = (sumHigh << 31) | (sumLow >>> 1);
    low = Math.imul(turnedLow, LOW_1);
    high = (carryOf(turnedLow, LOW_1) + Math.imul(turnedLow, HIGH_1) + Math.imul(turnedHigh, LOW_1)) | 0;
  }
  return (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
}

/** The XXH64 of a layer, whose length is a multiple of 32 bytes. */
export function hashOfLayer(layer: Uint8Array, seed: bigint): bigint {
  const words = new DataView(layer.buffer, layer.byteOffset, layer.length);
  const lanes = LANES.map(({ start }, lane) => runLane(words, 8 * lane, seed + start));
  let hash = lanes.reduce((sum, lane, at) => wrap(sum + rotate(lane, LANES[at].turn)), 0n);
  for (const lane of lanes) hash = wrap((hash ^ wrap(rotate(wrap(lane * PRIME_2), 31n) * PRIME_1)) * PRIME_1 + PRIME_4);
  hash = wrap(hash + BigInt(layer.length));
  hash = wrap((hash ^ (hash >> 33n)) * PRIME_2);
  hash = wrap((hash ^ (hash >> 29n)) * PRIME_3);
  return hash ^ (hash >> 32n);
}
