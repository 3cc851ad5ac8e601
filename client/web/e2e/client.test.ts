import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { Client, type Dial, keyOf, pointsIn, protocol, STILL } from "@cairn/client";
import { tcp, webSocket } from "@cairn/client/node";

import { example, Server, SPAN, until, YARD } from "./server.js";

const { Event_Kind, Goodbye_Reason, Problem_Kind, Problem_Stress, Refusal_Reason, Role, ServerMessageSchema } =
  protocol;
const timeout = 120_000;
const at = (x: number, y: number, z: number) => ({ x, y, z });

async function serve(t: TestContext, scene = YARD, ...options: string[]): Promise<Server> {
  const server = await Server.start([scene, "--tick-rate", "100", ...options]);
  t.after(() => server.stop());
  return server;
}

async function mirrorAll(t: TestContext, dial: Dial): Promise<Client> {
  const client = new Client(dial, { retryMs: 10 });
  t.after(() => client.close());
  await client.connect();
  await client.subscribe(client.bounds, { stress: true, heat: true });
  await client.synced();
  return client;
}

/** A TCP connection whose incoming messages the test may see and change. */
function tapped(server: Server, tap: (message: protocol.ServerMessage) => void): Dial {
  return (listener) =>
    tcp(
      "127.0.0.1",
      server.gamePort,
    )({
      ...listener,
      received(bytes) {
        const message = fromBinary(ServerMessageSchema, bytes);
        tap(message);
        listener.received(toBinary(ServerMessageSchema, message));
      },
    });
}

for (const [name, dialOf] of Object.entries({
  TCP: (server: Server) => tcp("127.0.0.1", server.gamePort),
  WebSocket: (server: Server) => webSocket(`ws://127.0.0.1:${server.httpPort}/ws`),
})) {
  test(`over ${name}, the mirrors follow water and fire, and agree with the server`, { timeout }, async (t) => {
    const client = await mirrorAll(t, dialOf(await serve(t)));
    let mismatches = 0;
    for (const mirror of [client.cells, client.stress, client.heat]) mirror.on("mismatch", () => mismatches++);
    const beam = at(41, 6, 8);
    const { figures } = await client.inspect(beam);
    assert.ok(Math.abs(client.utilisation(beam) - (figures?.utilisation ?? NaN)) <= 0.01);
    assert.equal(client.stress.byte(beam, 0), 1 + (figures?.generation ?? NaN));

    await client.fill({ low: at(28, 8, 12), high: at(35, 12, 19) }, client.material("water").id);
    await client.set([{ position: at(5, 20, 5), material: client.material("furnace").id }]);
    await client.ignite({ low: beam, high: at(43, 6, 8) });
    await until(client, () => client.cell(at(24, 1, 15)).level > 0 && client.cell(beam).material === 0);
    assert.equal(client.temperature(at(5, 20, 5)), (await client.inspect(at(5, 20, 5))).temperature);
    assert.equal(mismatches, 0);

    await client.subscribe({ low: at(0, 0, 0), high: at(0, 0, 0) });
    await client.synced();
    assert.deepEqual(
      [...client.cells.chunks(), ...client.heat.chunks()].map(({ position }) => keyOf(position)),
      ["0,0,0"],
    );
  });
}

test("a wall of water that collapses comes as surfaces, which the mirror follows", { timeout }, async (t) => {
  const formats: number[] = [];
  const tap = ({ body }: protocol.ServerMessage) => body.case === "delta" && formats.push(body.value.data[0]);
  const client = await mirrorAll(t, tapped(await serve(t), tap));
  let mismatches = 0;
  client.cells.on("mismatch", () => mismatches++);
  await client.fill({ low: at(0, 1, 0), high: at(19, 30, 31) }, client.material("water").id);
  await until(client, () => client.cell(at(63, 2, 15)).level > 0);
  assert.deepEqual([formats.includes(6), mismatches], [true, 0]);
});

test("a large structure's what-if is overtaken, and the edit itself strains it", { timeout }, async (t) => {
  const client = await mirrorAll(t, tcp("127.0.0.1", (await serve(t, SPAN)).gamePort));
  const pier = { low: at(62, 16, 30), high: at(65, 16, 33) };
  const cells = [...pointsIn(pier)].map((position) => ({ position, material: 0 }));
  const answered: string[] = [];
  await Promise.all([
    client.whatIf(cells).then(() => answered.push("what-if")),
    client.ping().then(() => answered.push("ping")),
  ]);
  assert.deepEqual(answered, ["ping", "what-if"]);

  const events: protocol.Event[] = [];
  client.on("tick", (tick) => events.push(...tick.events));
  await client.set(cells);
  await until(client, () => events.some(({ kind }) => kind === Event_Kind.STRAINING));
});

test("each query and command gets its reply", { timeout }, async (t) => {
  const server = await serve(t);
  const client = await mirrorAll(t, tcp("127.0.0.1", server.gamePort));
  const [problem] = await client.whatIf([{ position: at(10, 9, 10), material: client.material("stone").id }]);
  assert.deepEqual([problem.kind, problem.stress], [Problem_Kind.FLOATING, Problem_Stress.UNSPECIFIED]);
  const arm = [...pointsIn({ low: at(10, 6, 8), high: at(39, 6, 8) })];
  const [bent] = await client.whatIf(arm.map((position) => ({ position, material: client.material("stone").id })));
  assert.equal(bent.stress, Problem_Stress.BENDING);
  assert.deepEqual(
    (await client.listFields(client.bounds)).map(({ power }) => power),
    [2000],
  );
  assert.equal((await client.askFlow({ low: at(0, 1, 0), high: at(1, 1, 0) })).velocities.length, 6);
  await assert.rejects(client.explode(at(0, -1, 0), 1, 1), { reason: Refusal_Reason.OUTSIDE_WORLD });
  await client.setWind(0.5, 0);
  assert.equal((await client.synced()).wind?.x, 0.5);

  await client.set([{ position: at(3, 31, 3), material: client.material("vent").id }]);
  await client.pause();
  const before = await client.askStatus();
  await client.step(3);
  const after = await client.askStatus();
  assert.deepEqual([after.paused, after.tick - before.tick], [true, 3n]);
  assert.ok((await client.askAwake(client.bounds)).some(({ chunks }) => chunks.length > 0));
  await client.resume();
  assert.ok((await client.ping()) > 0);

  const other = await server.connect();
  const kicked = new Promise((resolve) => other.on("disconnected", ({ reason }) => resolve(reason)));
  await other.ping();
  await client.kick((await client.listClients()).map(({ id }) => id).reduce((a, b) => (a > b ? a : b)));
  assert.equal(await kicked, Goodbye_Reason.KICKED);
});

test("an ooze is spawned, steered, reported and dissolved", { timeout }, async (t) => {
  const client = await (await serve(t, example("ooze"))).connect();
  const lane = { low: at(0, 3, 0), high: at(39, 10, 14) };
  await client.subscribe(lane);
  const material = client.material("ooze").id;
  await assert.rejects(client.spawnOoze(at(8, 0, 6), material, 30), { reason: Refusal_Reason.FAILED });
  const { ooze: id } = await client.spawnOoze(at(8, 3, 6), material, 30);
  const reported = () => client.oozes.find((ooze) => ooze.id === id);
  const particles = () => [...pointsIn(lane)].filter((cell) => client.isParticle(cell));
  await until(client, () => particles().length === 30);
  assert.deepEqual(reported(), { id, material, head: at(8, 3, 6), heading: STILL, particles: 30 });

  await client.steerOoze(id, { x: -1, z: 0 });
  await until(client, () => reported()?.head.x === 0 && particles().every(({ x }) => x < 5));
  assert.deepEqual(reported()?.heading, { x: -1, z: 0 });

  const events: protocol.Event_Kind[] = [];
  client.on("tick", (tick) => events.push(...tick.events.map(({ kind }) => kind)));
  await client.dissolveOoze(id);
  await until(client, () => !reported());
  assert.deepEqual([particles(), events], [[], [Event_Kind.OOZE_DIED]]);
  await assert.rejects(client.steerOoze(id, STILL), { reason: Refusal_Reason.FAILED });
});

test("the quantity's mirror agrees with the server", { timeout }, async (t) => {
  const client = await (await serve(t, example("mood"))).connect();
  assert.ok(client.welcome.hasQuantity);
  await client.subscribe(client.bounds, { quantity: true });
  const listener = at(42, 0, 47);
  await until(client, () => client.quantityAt(listener) > 0.1);
  await client.pause();
  const { quantity, tick } = await client.inspect(listener);
  while ((await client.synced()).tick < tick);
  assert.equal(client.quantityAt(listener), quantity);
});

test("the flow's mirror agrees with the server", { timeout }, async (t) => {
  const client = await (await serve(t)).connect();
  assert.equal(client.welcome.gravity, 9.81);
  await client.subscribe(client.bounds, { flow: true });
  await client.pause();
  const water = client.material("water").id;
  const [, { tick }] = await Promise.all([client.set([{ position: at(5, 30, 5), material: water }]), client.step(3)]);
  while ((await client.synced()).tick < tick);
  const drop = [...pointsIn({ low: at(5, 0, 5), high: at(5, 30, 5) })].find(
    (cell) => client.cell(cell).material === water,
  );
  assert.ok(drop);
  assert.equal((await client.inspect(drop)).flow?.y, -1);
  assert.deepEqual(client.flowAt(drop), at(0, -1, 0));
});

test("a delta that is lost on the way is mended by Resend", { timeout }, async (t) => {
  const dial = tapped(await serve(t), ({ body }) => {
    if (body.case === "delta") body.value.data = new Uint8Array();
  });
  const client = await mirrorAll(t, dial);
  const mismatch = new Promise((resolve) => client.cells.on("mismatch", (chunk) => resolve(keyOf(chunk))));
  const ruby = client.material("ruby").id;
  await client.set([{ position: at(1, 1, 1), material: ruby }]);
  assert.equal(await mismatch, "0,0,0");
  await client.synced();
  assert.equal(client.cell(at(1, 1, 1)).material, ruby);
});

test("a client that comes back is sent only the chunks that changed meanwhile", { timeout }, async (t) => {
  const server = await serve(t);
  let snapshots: string[] = [];
  const dial = tapped(server, ({ body }) => {
    if (body.case === "snapshot" && body.value.channel === protocol.Channel.CELLS)
      snapshots.push(keyOf(body.value.chunk ?? at(0, 0, 0)));
  });
  const client = await mirrorAll(t, dial);
  client.close();
  snapshots = [];
  const other = await server.connect();
  await other.fill({ low: at(0, 0, 0), high: at(31, 31, 31) }, 0);
  await client.connect();
  await client.synced();
  assert.deepEqual(snapshots, ["0,0,0"]);
  assert.deepEqual(
    [at(0, 0, 0), at(32, 0, 0)].map((cell) => client.cell(cell).material),
    [0, client.material("bedrock").id],
  );
});

test("a token decides the role", { timeout }, async (t) => {
  const server = await serve(t, YARD, "--viewer-token", "only-for-looking-on");
  await assert.rejects(server.connect("not-the-right-token"), { reason: Goodbye_Reason.BAD_TOKEN });
  const viewer = await server.connect("only-for-looking-on");
  assert.equal(viewer.welcome.role, Role.VIEWER);
  await assert.rejects(viewer.ignite(viewer.bounds), { reason: Refusal_Reason.FORBIDDEN });
});
