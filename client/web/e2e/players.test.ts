import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test, type TestContext } from "node:test";

import { Client, type Dial, keyOf, protocol, type TransportListener } from "@cairn/client";
import { tcp } from "@cairn/client/node";

import { GORGE, Server, until } from "./server.js";

const timeout = 120_000;
const { Goodbye_Reason, Hit_Kind, Refusal_Reason, Stance } = protocol;

async function started(t: TestContext, ...options: string[]): Promise<Server> {
  const server = await Server.start([GORGE, ...options]);
  t.after(() => server.stop());
  return server;
}

/** Adds 75 ms each way. */
function delayed(dial: Dial, listeners: TransportListener[]): Dial {
  return (listener) => {
    listeners.push(listener);
    const transport = dial({
      ...listener,
      received: (bytes) => void setTimeout((copy) => listener.received(copy), 75, Uint8Array.from(bytes)),
    });
    return { ...transport, send: (bytes) => void setTimeout(() => transport.send(bytes), 75) };
  };
}

test("a distant client ends where it foresaw, is seen there, and returns after an outage", { timeout }, async (t) => {
  const server = await started(t);
  const [witness, listeners] = [await server.connect(), new Array<TransportListener>()];
  const client = new Client(delayed(tcp("127.0.0.1", server.gamePort), listeners));
  t.after(() => client.close());
  await client.connect("", "Ada");
  for (const each of [client, witness]) await each.subscribe(each.bounds, { avatars: true });
  await client.spawnAvatar();
  const { avatar } = client;
  await until(client, () => avatar.pose()?.stance === Stance.STANDING);

  // To and fro between two walls, until it is caught ahead of the server's word.
  await until(client, () => {
    const [foreseen, z] = [avatar.pose()?.position.z ?? 0, avatar.confirmed?.z ?? 0];
    avatar.steer({ z: z > 4 ? -1 : 1, jump: true });
    return Math.abs(foreseen - z) > 0.3;
  });
  avatar.steer({ x: -1, z: -0.5, jump: false, yaw: Math.PI, pitch: -Math.PI / 4 });
  const corner = { x: 1228 / 4096, y: 9, z: 1228 / 4096 };
  await until(client, () =>
    [avatar.pose()?.position, avatar.confirmed].every((at) => JSON.stringify(at) === JSON.stringify(corner)),
  );
  const seen = {
    position: { x: 19 / 64, y: 9, z: 19 / 64 },
    yaw: Math.PI,
    pitch: -Math.PI / 4,
    stance: Stance.STANDING,
  };
  await until(witness, () =>
    witness.avatars
      .shown()
      .some(({ position, stance }) => keyOf(position) === keyOf(seen.position) && stance === seen.stance),
  );
  assert.deepEqual(
    [...witness.avatars],
    [{ id: avatar.id, player: client.welcome.player?.number, name: "Ada", team: "", ...seen }],
  );

  const returned = new Promise((resolve) => avatar.on("entered", resolve));
  listeners[0].closed("cut");
  await returned;
  await until(witness, () => witness.avatars.size === 1 && witness.avatars.get(avatar.id)?.name === "Ada");
});

test("a player asks and edits, and an operator traces, undoes and bans", { timeout }, async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "cairn-key-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const key = ["--jwt-key", join(folder, "key")];
  writeFileSync(key[1], randomBytes(32).toString("hex"));
  const tokenFor = (...claims: string[]): string =>
    execFileSync(process.env.CAIRN ?? "", ["token", ...key, ...claims], { encoding: "utf8" }).trim();
  const server = await started(t, ...key);
  const operator = await server.connect(tokenFor("--sub", "op", "--role", "operator"));
  const ada = await server.connect(tokenFor("--sub", "ada", "--name", "Ada", "--team", "red", "--role", "player"));
  const [{ avatar }, plank, water] = [await ada.spawnAvatar(), ada.material("plank").id, ada.material("water").id];

  const hit = await operator.castRay({ x: 3.5, y: 20, z: 3.5 }, { x: 0, y: -1, z: 0 }, 30);
  assert.deepEqual([hit?.kind, hit?.id], [Hit_Kind.AVATAR, avatar]);
  const [{ player, team }] = (await operator.askBox(operator.bounds)).avatars;
  assert.deepEqual([team, (await operator.askPlayers([player]))[0].name], ["red", "Ada"]);

  const end = { x: 18, y: 8, z: 3 };
  const box = { low: end, high: end };
  const dig = (): Promise<protocol.Ack> =>
    ada.fill(box, 0, 0, { expect: [{ box, materials: [plank] }], reportRemoved: true });
  await operator.pause();
  const [first, second] = [dig(), assert.rejects(dig(), { reason: Refusal_Reason.UNEXPECTED })];
  await operator.resume();
  assert.deepEqual(
    (await first).removed.map(({ material, amount }) => [material, amount]),
    [[plank, 1n]],
  );
  await second;
  const puddle = { x: 25, y: 9, z: 3 };
  const [, { cells }] = await Promise.all([
    ada.set([{ position: puddle, material: water, level: 2 }]),
    ada.askBox({ low: { x: 19, y: 9, z: 0 }, high: { x: 31, y: 9, z: 6 } }),
  ]);
  assert.deepEqual(
    cells.map(({ amount }) => amount),
    [2n],
  );

  assert.equal((await operator.who(box)).entries[0].player?.subject, "ada");
  assert.ok((await operator.undo("ada")).cells > 0n);
  const amended = new Promise((resolve) => ada.on("amended", resolve));
  await Promise.all([operator.amend("[players]\nreach = 6"), amended]);
  assert.equal(ada.welcome.limits?.reach, 6);
  await assert.rejects(ada.fill(box, 0), { reason: Refusal_Reason.OUT_OF_REACH });
  await operator.reset();
  const goodbye = new Promise((resolve) => ada.on("disconnected", ({ reason }) => resolve(reason)));
  await operator.ban(player, 60);
  assert.equal(await goodbye, Goodbye_Reason.BANNED);
  await operator.unban("ada");
  assert.ok((await operator.listPlayers()).every(({ bannedUntil }) => bannedUntil === 0n));
});

test("a client with no region can still walk", { timeout }, async (t) => {
  const client = await (await started(t)).connect();
  await client.spawnAvatar();
  // Longer than the own tick may run on unheard.
  for (let ticks = 0; ticks < 25; ticks++) await client.ping();
  client.avatar.steer({ x: -1 });
  while ((client.avatar.pose()?.position.x ?? Infinity) > 2) await client.ping();
});
