import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import { Client, protocol } from "../src/index.js";
import { ack, ScriptedServer } from "./scripted_server.js";

const { AGAINST_RULES } = protocol.Refusal_Reason;
const notYet = { case: "refusal", value: { reason: AGAINST_RULES, detail: "Wait for the next round." } } as const;

/** The Welcome takes `welcomeMs`, by a clock that moves only when it is told to. */
async function joined(t: TestContext, welcomeMs = 0) {
  const clock = { nowMs: 0 };
  t.mock.method(performance, "now", () => clock.nowMs);
  const server = new ScriptedServer();
  const client = new Client(server.dial, { retryMs: 1 });
  t.after(() => client.close());
  const connecting = client.connect();
  await Promise.resolve();
  clock.nowMs += welcomeMs;
  await Promise.all([connecting, server.welcome(0, true)]);
  const give = (id: number): void => server.send({ case: "avatars", value: { own: { id } } });
  return { server, client, clock, give };
}

test("a game message carries any JSON value or none, and so does its answer", async (t) => {
  const { server, client } = await joined(t);
  for (const [value, json] of [
    [{ at: [1, "é"] }, '{"at":[1,"é"]}'],
    [null, "null"],
    [0, "0"],
    ["", '""'],
    [undefined, ""],
  ] as const) {
    const [answer, { body }] = await Promise.all([
      client.sendGame("fire", value),
      server.answer({ case: "ack", value: { json } }),
    ]);
    assert.ok(body.case === "game");
    assert.deepEqual([body.value.name, body.value.json, answer], ["fire", json, value]);
  }
  const refused = { reason: AGAINST_RULES, message: "Wait for the next round." };
  await Promise.all([assert.rejects(client.sendGame("fire"), refused), server.answer(notYet)]);
  const damaged = assert.rejects(client.sendGame("fire"), { name: "Malformed" });
  await Promise.all([damaged, server.answer({ case: "ack", value: { json: "{" } })]);
});

test("what a script sends is told in order, and damaged JSON ends the connection", async (t) => {
  const { server, client } = await joined(t);
  const told: unknown[] = [];
  client.on("game", (name, value) => told.push([name, value]));
  client.on("said", (line) => told.push(line));
  server.send({ case: "game", value: { name: "score", json: '{"red":2}' } });
  server.send({ case: "said", value: "Red wins." });
  server.send({ case: "game", value: { name: "over" } });
  server.send({ case: "game", value: { name: "cut", json: "[1," } });
  assert.deepEqual([told, client.connected], [[["score", { red: 2 }], "Red wins.", ["over", undefined]], false]);
});

test("a hud replaces the one before, and ends with its connection", async (t) => {
  const { server, client } = await joined(t);
  const told: unknown[] = [];
  client.on("hud", (hud) => told.push(hud?.status));
  server.send({ case: "hud", value: { status: ["Build"], toolbox: { tools: ["place"] } } });
  server.send({ case: "hud", value: { status: ["Attack"] } });
  assert.deepEqual([client.hud?.status, client.hud?.toolbox], [["Attack"], undefined]);
  server.hangUp();
  assert.deepEqual([client.hud, told], [undefined, [["Build"], ["Attack"], undefined]]);
});

test("an operator has the script reloaded", async (t) => {
  const { server, client } = await joined(t);
  const [, { body }] = await Promise.all([client.reloadScript(), server.answer(ack)]);
  assert.equal(body.case === "admin" && body.value.action, protocol.Admin_Action.RELOAD_SCRIPT);
});

test("a script gives and takes avatars, and the client does not ask for one that it was given", async (t) => {
  const { server, client, give } = await joined(t);
  const told: unknown[] = [];
  client.avatar.on("entered", (id) => told.push(id));
  client.avatar.on("gone", (returning) => told.push(returning ? "away" : "gone"));
  for (const id of [4, 0, 5]) give(id);
  server.hangUp();
  await server.welcome(0, true);
  const [, { body }] = await Promise.all([client.sendGame("hello"), server.answer(ack)]);
  assert.deepEqual([told, body.case], [[4, "gone", 5, "gone"], "game"]);
});

test("one that it asked for is asked for again, and a refusal is told", async (t) => {
  const { server, client, give } = await joined(t);
  const told: unknown[] = [];
  client.avatar.on("gone", (returning, refusal) => told.push(refusal?.message ?? returning));
  await Promise.all([client.spawnAvatar(), server.answer(ack)]);
  give(4);
  server.hangUp();
  await server.welcome(0, true);
  await server.answer(notYet);
  assert.deepEqual(told, [true, "Wait for the next round."]);
});

test("a given avatar's lead goes by the Welcome, and not by a spawn that was refused long ago", async (t) => {
  const { server, client, clock, give } = await joined(t, 200);
  await Promise.all([assert.rejects(client.spawnAvatar()), server.answer(notYet)]);
  clock.nowMs += 5000;
  give(4);
  assert.equal(client.avatar.lead, 5.5);
});

test("the time that a world took to load is no round trip", async (t) => {
  const { client, give } = await joined(t, 60_000);
  give(4);
  assert.equal(client.avatar.lead, 11.5);
});
