import assert from "node:assert/strict";
import { test } from "node:test";

import { type Body, type Client, pointsIn } from "@cairn/client";

import { above, isNotRed, isRed, middle, open, pointAt, shows, timeout, untilMiddleIs } from "./page.js";
import { POND, Server, until } from "./server.js";

const [LOOSEN, THROW, PUSH] = ["8", "9", "0"];
const at = (x: number, y: number, z: number) => ({ x, y, z });

async function watch(server: Server): Promise<Client> {
  const client = await server.connect();
  await client.subscribe(client.bounds);
  await client.synced();
  return client;
}

function count(client: Client, material: number): number {
  const planes = [...client.cells.chunks()].map(({ planes: [materials] }) => materials ?? new Uint8Array());
  return planes.reduce((sum, plane) => sum + plane.filter((byte) => byte === material).length, 0);
}

test("a thrown body arrives as a shape and then poses, and ends in the cells", { timeout }, async (t) => {
  const server = await Server.start([POND, "--tick-rate", "100"]);
  t.after(() => server.stop());
  const client = await watch(server);
  const wood = client.material("wood");
  const seen: Body[] = [];
  client.bodies.on("change", (body) => seen.push(body));
  const blocksAtTheEnd = new Promise((resolve) => client.bodies.on("gone", () => resolve(count(client, wood.id))));

  const box = { low: at(38, 2, 15), high: at(40, 3, 16) };
  const { body: id } = await client.launch(box, wood.id, { velocity: at(4, 2, 0), spin: at(0, 1, 0) });
  assert.equal(await blocksAtTheEnd, 12);
  const [{ shape, velocity, spin }] = seen;
  assert.ok(seen.length > 5 && seen.every((body) => body.id === id && body.shape === shape));
  assert.deepEqual([shape.size, shape.centre, shape.cell(at(2, 1, 1)).material], [at(3, 2, 2), at(1.5, 1, 1), wood.id]);
  assert.ok(Math.abs(shape.weight - 12 * wood.weight) < 0.01);
  assert.ok(Math.abs(velocity.x - 4) < 0.2 && Math.abs(spin.y - 1) < 0.1);
  assert.ok(seen[seen.length - 1].position.x > 41);
});

test("the page draws a body in flight and a raft, and its tools push, throw and loosen", { timeout }, async (t) => {
  const { server, page, faults } = await open(t, POND, above(48, 12, 16), "--tick-rate", "200");
  const operator = await watch(server);
  const cork = operator.material("cork").id;
  await operator.pause();
  await Promise.all([operator.launch({ low: at(47, 11, 15), high: at(49, 12, 17) }, cork), operator.step(2)]);
  await untilMiddleIs(page, isRed);
  assert.equal(count(operator, cork), 0);
  await operator.step(55);
  await untilMiddleIs(page, isNotRed);

  const [{ body: raft }] = await Promise.all([
    operator.launch({ low: at(13, 7, 13), high: at(19, 8, 19) }, cork),
    operator.step(60),
  ]);
  await pointAt(page, 16, 7, 16);
  await untilMiddleIs(page, isRed);
  assert.ok([...pointsIn({ low: at(16, 5, 16), high: at(16, 8, 16) })].some((cell) => operator.isStandIn(cell)));

  const use = async (key: string, isDone: () => boolean) => {
    await page.keyboard.press(key);
    await page.mouse.click(middle.x, middle.y);
    await shows(page, "#waiting", "1 edit waits");
    while (!isDone()) await Promise.all([operator.step(), operator.synced()]);
    await page.locator("#waiting").waitFor({ state: "hidden" });
  };
  const isFlying = (name: string) =>
    [...operator.bodies].some(({ shape }) => shape.cell(at(0, 0, 0)).material === operator.material(name).id);
  await use(PUSH, () => (operator.bodies.get(raft)?.velocity.z ?? 0) < -1);
  await use(THROW, () => isFlying("stone"));
  const post = { low: at(56, 1, 6), high: at(56, 3, 6) };
  await Promise.all([operator.fill(post, operator.material("brick").id), operator.step()]);
  await until(operator, () => operator.cell(post.high).material !== 0);
  await pointAt(page, 56, 3, 6);
  await use(LOOSEN, () => isFlying("brick"));
  assert.deepEqual(faults, []);
});
