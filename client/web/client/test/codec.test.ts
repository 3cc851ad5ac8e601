import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import fc from "fast-check";
import xxhash from "xxhash-wasm";

import { hashOfLayer } from "../src/hash.js";
import { Chunk, degreesAboveAmbient, frame, FrameReader, Malformed, Mirror, protocol } from "../src/index.js";
import { cellsFrom, encode, holds, PLANE_BYTES, type Run } from "./encoding.js";

interface Vectors {
  chunks: { name: string; steps: { kind: "snapshot" | "delta"; data: string; cells: Run[]; checksum: string }[] }[];
  compact_chunks: Vectors["chunks"];
  malformed_chunks: { name: string; data: string }[];
  framing: { name: string; stream: string; messages: string[] }[];
  malformed_framing: { name: string; stream: string }[];
}

const vectorFile = new URL("../../../../tests/vectors/vectors.json", import.meta.url);
const vectors = JSON.parse(readFileSync(vectorFile, "utf8")) as Vectors;
const origin = { x: 0, y: 0, z: 0 };
const fromHex = (hex: string) => Buffer.from(hex, "hex");
const toHex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");

function messagesIn(stream: Uint8Array, readSize: number): string[] {
  const reader = new FrameReader();
  const messages = [];
  for (let at = 0; at < stream.length; at += readSize) {
    reader.append(stream.subarray(at, at + readSize));
    for (let message = reader.next(); message; message = reader.next()) messages.push(message);
  }
  return messages.map(toHex);
}

test("the golden chunks decode to their cells and checksums", () => {
  for (const { name, steps } of [...vectors.chunks, ...vectors.compact_chunks]) {
    const mirror = new Mirror(protocol.Channel.CELLS);
    for (const step of steps) {
      mirror.receive(step.kind, { data: fromHex(step.data), checksum: BigInt(`0x${step.checksum}`) });
      assert.ok(holds(mirror.chunk(origin), cellsFrom(step.cells)), name);
    }
  }
});

test("the golden malformed chunks and streams are rejected", () => {
  for (const { name, data } of vectors.malformed_chunks) {
    assert.throws(() => new Chunk(origin).apply(fromHex(data)), Malformed, name);
  }
  for (const { name, stream } of vectors.malformed_framing) {
    assert.throws(() => messagesIn(fromHex(stream), 1), Malformed, name);
  }
});

test("the golden streams are read and written", () => {
  for (const { name, stream, messages } of vectors.framing) {
    assert.deepEqual(messagesIn(fromHex(stream), 1), messages, name);
    assert.equal(messages.map((message) => toHex(frame(fromHex(message)))).join(""), stream, name);
  }
});

test("any messages survive framing, wherever reads end", () => {
  const sizes = fc.array(fc.oneof(fc.nat(300), fc.integer({ min: 16_380, max: 16_390 })), { maxLength: 6 });
  const property = fc.property(sizes, fc.integer({ min: 50, max: 5000 }), (lengths, readSize) => {
    const messages = lengths.map((length) => Uint8Array.from({ length }, (_, index) => index * length));
    assert.deepEqual(messagesIn(Buffer.concat(messages.map(frame)), readSize), messages.map(toHex));
  });
  fc.assert(property, { seed: 1 });
});

test("any history of deltas ends in the same cells and checksum as a fresh count", () => {
  const run = fc.tuple(fc.nat(3), fc.nat(PLANE_BYTES - 1), fc.nat(3000), fc.nat(255));
  const property = fc.property(fc.array(fc.array(run, { maxLength: 6 }), { maxLength: 5 }), (history) => {
    const chunk = new Chunk(origin);
    let before = cellsFrom([]);
    for (const after of history.map(cellsFrom)) {
      const { data, checksum } = encode(before, after);
      chunk.apply(data);
      assert.ok(holds(chunk, after));
      assert.equal(chunk.checksum, checksum);
      before = after;
    }
  });
  fc.assert(property, { seed: 2, numRuns: 40 });
});

test("a damaged byte never puts wrong cells in a mirror", () => {
  const [step] = vectors.chunks[vectors.chunks.length - 1].steps;
  const expected = cellsFrom(step.cells);
  const property = fc.property(fc.nat(step.data.length / 2 - 1), fc.integer({ min: 1, max: 255 }), (at, flip) => {
    const data = fromHex(step.data);
    data[at] ^= flip;
    const mirror = new Mirror(protocol.Channel.CELLS);
    mirror.receive("snapshot", { data, checksum: BigInt(`0x${step.checksum}`) });
    assert.ok(mirror.intact ? holds(mirror.chunk(origin), expected) : mirror.chunk(origin) === undefined);
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

test("a damaged compact delta never puts wrong cells in a mirror", () => {
  const [first, second] = vectors.compact_chunks[0].steps;
  const property = fc.property(fc.nat(second.data.length / 2 - 1), fc.integer({ min: 1, max: 255 }), (at, flip) => {
    const data = fromHex(second.data);
    data[at] ^= flip;
    const mirror = new Mirror(protocol.Channel.CELLS);
    mirror.receive("snapshot", { data: fromHex(first.data), checksum: BigInt(`0x${first.checksum}`) });
    mirror.receive("delta", { data, checksum: BigInt(`0x${second.checksum}`) });
    assert.ok(mirror.intact ? holds(mirror.chunk(origin), cellsFrom(second.cells)) : !mirror.chunk(origin));
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
});

test("heat is signed, in eighths of a degree", () => {
  assert.equal(degreesAboveAmbient(0xe0, 0x24), 1180);
  assert.equal(degreesAboveAmbient(0xff, 0xff), -0.125);
});

test("a layer's hash is that of another implementation of XXH64", async () => {
  const other = await xxhash();
  // Runs of 0 and 255 are where carries go wrong.
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 255));
  const layers = fc
    .array(byte, { minLength: 1, maxLength: 1024, size: "max" })
    .map((pattern) => Uint8Array.from({ length: 1027 }, (_, at) => pattern[at % pattern.length]).subarray(3));
  const property = fc.property(layers, fc.bigInt(0n, 127n), (layer, seed) => {
    assert.equal(hashOfLayer(layer, seed), other.h64Raw(layer, seed));
  });
  fc.assert(property, { seed: 12, numRuns: 300, examples: [[new Uint8Array(1024).fill(255), 127n]] });
});
