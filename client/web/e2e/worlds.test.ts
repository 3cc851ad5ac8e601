import assert from "node:assert/strict";
import { test } from "node:test";

import { chunkOf, contains, protocol, regionOf } from "@cairn/client";

import { drawn } from "./browser.js";
import { above, chooseTool, middle, open, shows, timeout, untilMiddleIs } from "./page.js";
import { example, until } from "./server.js";

const isDark = (colour: number[]) => colour.every((part) => part < 90);

test("an endless world opens on its ground, and the region goes where the camera does", { timeout }, async (t) => {
  // The viewer's own limit is slow to draw in software.
  const { server, page, faults } = await open(t, example("endless"), "", "--chunks-per-region", "128");
  await drawn(page);
  await page.mouse.move(middle.x, middle.y);
  await shows(page, "#hover", /^\w+ -?\d\d?, ([4-9]\d|1[01]\d), -?\d\d?\D/);

  const far = { x: -500_001, y: 125, z: 500_001 };
  await page.goto(`${server.page}#${above(far.x, far.y, far.z)}`);
  const operator = await server.connect();
  await operator.set([{ position: far, material: operator.material("bedrock").id }]);
  await shows(page, "#hover", "bedrock -500001, 125, 500001");
  await untilMiddleIs(page, isDark);
  const regions = (await operator.listClients()).flatMap(({ region }) => (region ? [regionOf(region)] : []));
  assert.ok(regions.length === 1 && contains(regions[0], far));
  assert.ok(chunkOf(regions[0].high).x - chunkOf(regions[0].low).x < 8);
  assert.deepEqual(faults, []);
});

test("a world of one layer has a board, on which cells can be placed", { timeout }, async (t) => {
  const { server, page, faults } = await open(t, example("life"), "camera=10.5,12,114.5,10.5,0,110.5");
  const witness = await server.connect();
  await witness.subscribe(witness.bounds);
  // A world that changes in every tick is seldom all drawn.
  await witness.pause();
  await untilMiddleIs(page, isDark);
  await witness.resume();
  await chooseTool(page, "Place");
  await page.getByLabel("Material").selectOption("cell");
  // A square of four is the least that lives on.
  await page.getByLabel("Size").fill("2");
  await page.mouse.click(middle.x, middle.y);
  await until(witness, () => witness.cell({ x: 10, y: 0, z: 110 }).material === witness.material("cell").id);
  assert.deepEqual(faults, []);
});

test("the quantity has an overlay, a legend and a figure", { timeout }, async (t) => {
  const { server, page, faults } = await open(t, example("mood"), above(47, 0, 47));
  await (await server.connect()).step();
  await page.getByLabel("Overlay").selectOption("quantity");
  await shows(page, "#legend", /quantity.*0\.75/);
  await untilMiddleIs(page, ([red, green, blue]) => red > 200 && green > 200 && blue < red - 20);
  await page.mouse.move(middle.x, middle.y);
  await shows(page, "#hover", /band 47, 0, 47Quantity1\.000/);
  assert.deepEqual(faults, []);
});

test("the page follows the flow, with an overlay too, and draws running water", { timeout }, async (t) => {
  const { server, page, faults } = await open(t, example("river"), above(3, 7, 7));
  const operator = await server.connect();
  await operator.step(60);
  await untilMiddleIs(page, ([red, , blue]) => blue > red + 20);
  await page.getByLabel("Overlay").selectOption("heat");
  await drawn(page);
  const { CELLS, HEAT, FLOW } = protocol.Channel;
  assert.deepEqual(
    (await operator.listClients()).flatMap(({ channels }) => channels),
    [CELLS, HEAT, FLOW],
  );
  assert.deepEqual(faults, []);
});
