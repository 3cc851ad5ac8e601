import assert from "node:assert/strict";
import { test } from "node:test";

import { above, chooseTool, isNotRed, isRed, middle, open, pointAt, shows, timeout, untilMiddleIs } from "./page.js";
import { until, YARD } from "./server.js";

test("edits in a pause are drawn, can be built on, and stay once the world steps", { timeout }, async (t) => {
  const { server, page, faults } = await open(t, YARD, above(10, 0, 10));
  const operator = await server.connect();
  await operator.subscribe(operator.bounds);
  await operator.pause();
  await shows(page, "#state", "paused");
  const click = async (card: string | RegExp) => {
    await shows(page, "#hover", card);
    await page.mouse.click(middle.x, middle.y);
  };
  const untilDrawn = async (isRight: typeof isRed) => {
    await page.mouse.move(0, 0);
    await untilMiddleIs(page, isRight);
  };

  await chooseTool(page, "Place");
  await page.getByLabel("Material").selectOption("ruby");
  await pointAt(page, 10, 0, 10);
  await click("bedrock 10, 0, 10");
  await shows(page, "#waiting", "1 edit waits");
  await untilDrawn(isRed);

  await chooseTool(page, "Dig");
  await page.getByLabel("Size").fill("1");
  await pointAt(page, 10, 1, 10);
  await click(/ruby 10, 1, 10Waits for the next tick.*Counting your 1 waiting edit/);
  await untilDrawn(isNotRed);

  await chooseTool(page, "Place");
  await pointAt(page, 10, 0, 10);
  await click(/bedrock 10, 0, 10.*Counting your 2 waiting edits/);
  await pointAt(page, 10, 1, 10);
  // The server has to count the first ruby, or this one would float.
  await click(/ruby 10, 1, 10.*Everything would standCounting your 3 waiting edits/);
  await shows(page, "#waiting", "4 edits wait");
  assert.equal(operator.cell({ x: 10, y: 1, z: 10 }).material, 0);

  // On the page's own connection, so that the edits are ahead of it.
  await page.getByRole("button", { name: "Step" }).click();
  await until(operator, () => operator.cell({ x: 10, y: 2, z: 10 }).material === operator.material("ruby").id);
  await page.locator("#waiting").waitFor({ state: "hidden" });
  await untilDrawn(isRed);
  assert.deepEqual(faults, []);
});

test("the verdict says how much would come down", { timeout }, async (t) => {
  const { server, page, faults } = await open(t, YARD, above(43, 6, 8));
  const operator = await server.connect();
  // The beam is then near its limit, and steel on its tip breaks it at the root.
  await operator.fill({ low: { x: 12, y: 6, z: 8 }, high: { x: 39, y: 6, z: 8 } }, operator.material("wood").id);
  await chooseTool(page, "Place");
  await page.getByLabel("Material").selectOption("steel");
  await pointAt(page, 12, 6, 8);
  await shows(page, "#hover", /wood 12, 6, 8.*\d\d blocks would come down/);
  assert.deepEqual(faults, []);
});
