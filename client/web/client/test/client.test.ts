import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import { create } from "@bufbuild/protobuf";

import { Client, type ClientOptions, keyOf, protocol } from "../src/index.js";
import { cellsFrom, encode, poseAt, rowOfBlocks } from "./encoding.js";
import { ack, origin, ScriptedServer, world } from "./scripted_server.js";

const { Channel, Goodbye_Reason, Refusal_Reason } = protocol;
const air = cellsFrom([]);
const stone = cellsFrom([[0, 0, 1, 5]]);

async function subscribed(t: TestContext, options: ClientOptions = {}, idleSeconds = 0) {
  const server = new ScriptedServer();
  const client = new Client(server.dial, { retryMs: 1, ...options });
  t.after(() => client.close());
  await Promise.all([client.connect("secret"), server.welcome(idleSeconds)]);
  const [, { number }] = await Promise.all([client.subscribe(world), server.answer(ack)]);
  const tick = (pendingChunks = 0) => create(protocol.TickSchema, { subscription: number, pendingChunks });
  server.send({ case: "snapshot", value: { chunk: origin, ...encode(air, stone) } });
  return { server, client, tick };
}

const nextLoss = (client: Client) =>
  new Promise<[string, boolean]>((resolve) => client.on("disconnected", (why, again) => resolve([why.message, again])));

test("replies find their requests in any order, and a refusal is typed", async (t) => {
  const { server, client } = await subscribed(t);
  const [cell, fill] = [client.inspect(origin), client.fill(world, 1)];
  const [first, second] = [await server.next(), await server.next()];
  server.send({ case: "refusal", value: { reason: Refusal_Reason.TOO_FAST, detail: "slow down" } }, second.number);
  server.send({ case: "cell", value: { material: 7 } }, first.number);
  await assert.rejects(fill, { name: "Refused", reason: Refusal_Reason.TOO_FAST, message: "slow down" });
  assert.equal((await cell).material, 7);
});

test("a forecast has the problems of a what-if, and what would come down", async (t) => {
  const { server, client } = await subscribed(t);
  const problems = [create(protocol.ProblemSchema, { kind: protocol.Problem_Kind.JOINT, blocks: 1n })];
  const reply = { case: "problems", value: { problems, blocksDown: 40n } } as const;
  const [forecast] = await Promise.all([client.forecast([]), server.answer(reply)]);
  const [list] = await Promise.all([client.whatIf([]), server.answer(reply)]);
  assert.deepEqual([forecast, list], [{ problems, blocksDown: 40n }, problems]);
});

test("a what-if may be answered ticks after a later one", async (t) => {
  const { server, client, tick } = await subscribed(t);
  const slow = client.whatIf([]);
  const { number } = await server.next();
  const [quick] = await Promise.all([client.whatIf([]), server.answer({ case: "problems", value: {} })]);
  server.send({ case: "tick", value: tick() });
  const problems = [create(protocol.ProblemSchema, { stress: protocol.Problem_Stress.SHEAR })];
  server.send({ case: "problems", value: { problems } }, number);
  assert.deepEqual([quick, await slow], [[], problems]);
});

test("a request over 1 MiB is refused without losing the connection", async (t) => {
  const { client } = await subscribed(t);
  await assert.rejects(client.startRecording("x".repeat(1 << 20)), { reason: Refusal_Reason.TOO_LARGE });
  assert.ok(client.connected);
});

test("a mismatch hides the chunk, and is asked for until a snapshot mends it", async (t) => {
  const { server, client, tick } = await subscribed(t);
  server.send({ case: "delta", value: { chunk: origin, ...encode(air, stone) } });
  server.send({ case: "delta", value: { chunk: origin, ...encode(air, stone) } });
  assert.equal(client.cell(origin).material, 0);
  for (const reply of [{ case: "refusal", value: { reason: Refusal_Reason.BUSY } } as const, ack]) {
    server.send({ case: "tick", value: tick() });
    const { body } = await server.answer(reply);
    assert.deepEqual(body.case === "resend" && body.value.chunks.map(keyOf), ["0,0,0"]);
    assert.ok(!client.isSynced(tick()));
  }
  server.send({ case: "snapshot", value: { chunk: origin, ...encode(air, stone) } });
  assert.equal(client.cell(origin).material, 5);
  assert.ok(client.isSynced(tick()));
});

test("the client is synced only to its latest accepted region, with nothing pending", async (t) => {
  const { server, client, tick } = await subscribed(t);
  assert.ok(!client.isSynced(tick(1)));
  const refused = assert.rejects(client.subscribe(world), { name: "Refused" });
  assert.ok(!client.isSynced(tick()));
  await Promise.all([refused, server.answer({ case: "refusal", value: {} })]);
  assert.ok(client.isSynced(tick()));
  await Promise.all([client.subscribe(undefined), server.answer(ack)]);
  assert.ok(!client.isSynced(tick()));
});

test("a reconnection offers the chunks of its region, and drops the rest", async (t) => {
  const { server, client } = await subscribed(t);
  server.send({ case: "snapshot", value: { chunk: { x: 9 }, ...encode(air, stone) } });
  server.send({ case: "snapshot", value: { chunk: origin, channel: Channel.HEAT, ...encode(air, stone) } });
  const lost = assert.rejects(client.ping(), { name: "Disconnected" });
  await server.next();
  server.hangUp();
  await lost;
  const hello = (await server.welcome()).body;
  assert.equal(hello.case === "hello" && hello.value.token, "secret");
  const { body } = await server.answer(ack);
  assert.ok(body.case === "subscribe");
  const known = body.value.known.map(({ chunk, channel, checksum }) => [chunk && keyOf(chunk), channel, checksum]);
  assert.deepEqual(known, [["0,0,0", Channel.CELLS, encode(air, stone).checksum]]);
  assert.deepEqual([[...client.cells.chunks()].length, [...client.heat.chunks()].length], [1, 0]);
});

test("a reconnection keeps the quantity's chunks, and forgets the oozes until its first tick", async (t) => {
  const { server, client } = await subscribed(t);
  await Promise.all([client.subscribe(world, { quantity: true }), server.answer(ack)]);
  const threeQuarters = cellsFrom([[1, 0, 1, 0x30]]);
  server.send({ case: "snapshot", value: { channel: Channel.QUANTITY, ...encode(air, threeQuarters) } });
  server.send({ case: "tick", value: { oozes: [{ id: 3, material: 9, particles: 40 }] } });
  assert.deepEqual(client.oozes, [{ id: 3, material: 9, particles: 40, head: origin, heading: { x: 0, z: 0 } }]);
  server.hangUp();
  await server.welcome();
  const { body } = await server.answer(ack);
  assert.ok(body.case === "subscribe" && body.value.quantity);
  assert.ok(body.value.known.some(({ channel }) => channel === Channel.QUANTITY));
  assert.deepEqual([client.quantityAt(origin), client.oozes], [0.75, []]);
});

test("flow is read with its signs, and kept through a reconnection", async (t) => {
  const { server, client } = await subscribed(t);
  await Promise.all([client.subscribe(world, { flow: true }), server.answer(ack)]);
  const jet = cellsFrom([
    [0, 0, 1, 127],
    [1, 0, 1, 256 - 127],
    [2, 0, 1, 256 - 10],
  ]);
  server.send({ case: "snapshot", value: { channel: Channel.FLOW, ...encode(air, jet) } });
  server.hangUp();
  await server.welcome();
  const { body } = await server.answer(ack);
  assert.ok(body.case === "subscribe" && body.value.flow);
  assert.ok(body.value.known.some(({ channel }) => channel === Channel.FLOW));
  assert.deepEqual(client.flowAt(origin), { x: 1, y: -1, z: -10 / 127 });
  assert.deepEqual(client.flowAt({ x: 1, y: 0, z: 0 }), origin);
});

test("a region that is refused after a reconnection empties the mirror", async (t) => {
  const { server, client } = await subscribed(t);
  const reason = new Promise((resolve) => client.on("unsubscribed", (why) => resolve(why.reason)));
  server.hangUp();
  await server.welcome();
  await server.answer({ case: "refusal", value: { reason: Refusal_Reason.TOO_LARGE } });
  assert.equal(await reason, Refusal_Reason.TOO_LARGE);
  assert.equal(client.cell(origin).material, 0);
});

test("after a Goodbye for too large a message, no known chunks are offered", async (t) => {
  const { server } = await subscribed(t);
  server.send({ case: "goodbye", value: { reason: Goodbye_Reason.TOO_LARGE } });
  await server.welcome();
  const { body } = await server.answer(ack);
  assert.deepEqual(body.case === "subscribe" && body.value.known, []);
});

test("a kicked client stays away", async (t) => {
  const { server, client } = await subscribed(t);
  const [loss, synced] = [nextLoss(client), client.synced()];
  server.send({ case: "goodbye", value: { reason: Goodbye_Reason.KICKED, detail: "out" } });
  await assert.rejects(synced, { reason: Goodbye_Reason.KICKED });
  assert.deepEqual(await loss, ["out", false]);
});

test("an idle client pings", async (t) => {
  const { server } = await subscribed(t, { silenceMs: 1e9 }, 1);
  assert.equal((await server.next()).body.case, "ping");
});

test("a silent server is taken for lost", async (t) => {
  const { client } = await subscribed(t, { silenceMs: 300 });
  assert.deepEqual(await nextLoss(client), ["the server is silent", true]);
});

test("unknown messages and channels are ignored", async (t) => {
  const { server, client } = await subscribed(t);
  server.send({ case: undefined });
  server.send({ case: "unload", value: { channel: Number("9"), chunks: [origin] } });
  assert.ok(client.connected);
  assert.equal(client.cell(origin).material, 5);
});

test("bodies are in place by their tick's event, and a new connection starts with none", async (t) => {
  const { server, client, tick } = await subscribed(t);
  const counts: number[] = [];
  client.on("tick", () => counts.push(client.bodies.size));
  client.on("connected", () => counts.push(client.bodies.size));
  server.send({ case: "shape", value: rowOfBlocks(4, 2, 5)[0] });
  server.send({ case: "tick", value: { ...tick(), bodies: [poseAt(4, [1, 2, 3])] } });
  server.hangUp();
  await server.welcome();
  assert.deepEqual(counts, [1, 0]);
});
