import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import { movesIn } from "../src/avatars/moves.js";
import { Client, protocol } from "../src/index.js";
import { ack, origin, ScriptedServer, world } from "./scripted_server.js";

const { Admin_Action, Goodbye_Reason, Refusal_Reason, Stance } = protocol;

async function connected(t: TestContext): Promise<{ server: ScriptedServer; client: Client; told: string[] }> {
  const server = new ScriptedServer();
  const client = new Client(server.dial, { retryMs: 1 });
  t.after(() => client.close());
  const told: string[] = [];
  client.avatar.on("entered", (id) => told.push(`entered ${id}`));
  client.avatar.on("gone", (returning) => told.push(returning ? "away" : "gone"));
  const [, { body }] = await Promise.all([client.connect("secret", "Ada"), server.welcome()]);
  assert.equal(body.case === "hello" && body.value.name, "Ada");
  return { server, client, told };
}

async function spawned(t: TestContext): ReturnType<typeof connected> {
  const made = await connected(t);
  await Promise.all([made.client.spawnAvatar(), made.server.answer(ack)]);
  made.server.send({ case: "avatars", value: { own: { id: 4, y: 8192n } } });
  return made;
}

test("moves are read, however far, and a cut one is an error", () => {
  const far = [0xff, 0xff, 0xff, 0xff, 0x3f];
  const bytes = Uint8Array.of(0xac, 2, 1, 2, ...far, 255, 4 * 32 + 3, 5, 0, 0, 0, 0, 1);
  assert.deepEqual(movesIn(bytes), [
    { id: 300, by: { x: -1, y: 1, z: -(2 ** 33) }, yaw: 255, pitch: 64, stance: Stance.SWIMMING },
    { id: 5, by: origin, yaw: 0, pitch: -64, stance: Stance.STANDING },
  ]);
  assert.throws(() => movesIn(bytes.subarray(0, -1)), { name: "Malformed" });
  assert.throws(() => movesIn(new Uint8Array(20).fill(128)), { name: "Malformed" });
});

test("avatars enter, move and go, and damaged moves end the connection", async (t) => {
  const { server, client } = await connected(t);
  const gone: number[] = [];
  client.avatars.on("gone", ({ id }) => gone.push(id));
  const entered = [{ id: 2, player: 5, name: "Bo", team: "red", x: -96n }, { id: 3 }];
  server.send({ case: "avatars", value: { tick: 2n, entered } });
  server.send({ case: "avatars", value: { tick: 4n, moves: Uint8Array.of(2, 32, 0, 0, 64, 66), gone: [3] } });
  const pose = { position: { ...origin, x: -1.25 }, yaw: Math.PI / 2, pitch: 0, stance: Stance.AIRBORNE };
  assert.deepEqual([...client.avatars], [{ id: 2, player: 5, name: "Bo", team: "red", ...pose }]);
  server.send({ case: "avatars", value: { tick: 6n, moves: Uint8Array.of(2, 32) } });
  assert.deepEqual([gone, client.connected], [[3, 2], false]);
});

test("a client that draws nothing sends its wish, and again if that is refused", async (t) => {
  const { server, client } = await spawned(t);
  client.avatar.steer({ z: -1 });
  const first = await server.answer({ case: "refusal", value: { reason: Refusal_Reason.TOO_FAST } });
  server.send({ case: "tick", value: { tick: 5n } });
  const ways = [first, await server.next()].map(({ body }) => body.case === "input" && body.value.z);
  assert.deepEqual(ways, [-127, -127]);
});

test("an avatar is spawned again after a reconnection, unless it was taken over or is refused", async (t) => {
  const { server, client, told } = await spawned(t);
  server.hangUp();
  assert.deepEqual([client.avatar.id, client.avatar.pose()], [0, undefined]);
  const { body } = await server.welcome();
  assert.equal(body.case === "hello" && body.value.name, "Ada");
  assert.equal((await server.answer(ack)).body.case, "spawnAvatar");
  server.send({ case: "avatars", value: { own: { id: 6 } } });
  server.send({ case: "avatars", value: { own: {} } });
  server.hangUp();
  await server.welcome();
  const refused = assert.rejects(client.spawnAvatar(), { reason: Refusal_Reason.FORBIDDEN });
  await server.answer({ case: "refusal", value: { reason: Refusal_Reason.FORBIDDEN } });
  await refused;
  assert.deepEqual(told, ["entered 4", "away", "entered 6", "gone", "gone"]);
});

test("a ban is final", async (t) => {
  const { server, client, told } = await spawned(t);
  const retries = new Promise((resolve) => client.on("disconnected", (_, retrying) => resolve(retrying)));
  server.send({ case: "goodbye", value: { reason: Goodbye_Reason.BANNED } });
  assert.deepEqual([await retries, told], [false, ["entered 4", "gone"]]);
});

test("an amendment replaces the Welcome, and is no new connection", async (t) => {
  const { server, client } = await connected(t);
  const heard: string[] = [];
  for (const name of ["connected", "amended"] as const) client.on(name, () => heard.push(name));
  server.send({ case: "amended", value: { materials: [{ id: 9, name: "mithril" }] } });
  assert.deepEqual([client.material("mithril").id, heard], [9, ["amended"]]);
});

test("edits carry their terms, and orders name a player either way", async (t) => {
  const { server, client } = await connected(t);
  const terms = { level: 40, reportRemoved: true, expect: [{ box: world, materials: [0, 3] }] };
  const [, fill] = await Promise.all([client.fill(world, 2, 0, terms), server.answer(ack)]);
  const level = fill.body.case === "fill" && fill.body.value.level;
  assert.deepEqual([level, fill.reportRemoved, fill.expect[0].materials], [40, true, [0, 3]]);
  const orders = [];
  for (const order of [() => client.ban("ada", 60), () => client.undo(7, 100n)]) {
    const [, { body }] = await Promise.all([order(), server.answer(ack)]);
    assert.ok(body.case === "admin");
    orders.push([body.value.action, body.value.subject, body.value.player, body.value.seconds, body.value.since]);
  }
  assert.deepEqual(orders, [
    [Admin_Action.BAN, "ada", 0, 60, 0n],
    [Admin_Action.UNDO, "", 7, 0, 100n],
  ]);
  const [hit] = await Promise.all([client.castRay(origin, world.high, 9), server.answer({ case: "hit", value: {} })]);
  assert.equal(hit, undefined);
});
