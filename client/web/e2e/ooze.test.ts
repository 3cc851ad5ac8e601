import assert from "node:assert/strict";
import { test } from "node:test";

import { type Heading, keyOf, STILL } from "@cairn/client";

import { drawn } from "./browser.js";
import { chooseTool, middle, middlePixel, open, shows, timeout, untilMiddleIs } from "./page.js";
import { PEN, until } from "./server.js";

const isGreen = ([red, green, blue]: number[]) => green > red + 30 && green > blue + 20;
// From the west, so that up on the screen is east. An ooze spawned in the middle will cross a chunk's border.
const CAMERA = "camera=8.5,20,6.5,26.5,3,6.5";

test("an ooze is spawned, driven by the keys, let go, taken over and dissolved", { timeout }, async (t) => {
  const { server, page, faults } = await open(t, PEN, CAMERA);
  const witness = await server.connect();
  await witness.subscribe(witness.bounds);
  const mine = () => witness.oozes.at(0);
  const untilHeading = ({ x, z }: Heading) => until(witness, () => mine()?.heading.x === x && mine()?.heading.z === z);
  assert.ok(!isGreen(await middlePixel(page)));

  await chooseTool(page, "Ooze");
  await page.getByLabel("Size").fill("4");
  await page.mouse.click(middle.x, middle.y);
  await shows(page, "#driven", "64 particles at 26, 3, 6");
  await page.keyboard.down("ArrowUp");
  await page.keyboard.down("ArrowUp");
  await until(witness, () => keyOf(mine()?.head ?? witness.bounds.low) === "39,3,6");
  await page.keyboard.up("ArrowUp");
  await untilHeading(STILL);
  const edits = (await witness.listClients()).reduce((sum, client) => sum + client.edits, 0n);
  assert.equal(edits, 3n, "a spawn, a start and a stop");

  // The blob has come to the world's end, and the camera with it.
  await page.mouse.move(middle.x, middle.y);
  await shows(page, "#hover", /ooze 3[6-9], \d, 6/);
  await page.mouse.move(0, 0);
  await untilMiddleIs(page, isGreen);

  await page.keyboard.down("ArrowDown");
  await page.keyboard.down("ArrowLeft");
  await untilHeading({ x: -1, z: -1 });
  await page.evaluate("dispatchEvent(new Event('blur'))");
  await untilHeading(STILL);
  await until(witness, () => witness.isParticle(mine()?.head ?? witness.bounds.low));

  await page.keyboard.press("Escape");
  await page.locator("#driven").waitFor({ state: "hidden" });
  const { x, y, z } = mine()?.head ?? witness.bounds.low;
  await page.goto(`${server.page}#camera=${[x - 2, y + 20, z + 0.5, x + 0.5, y, z + 0.5].join()}`);
  await drawn(page);
  await page.mouse.click(middle.x, middle.y);
  await shows(page, "#driven", "64 particles");
  await page.keyboard.press("x");
  await shows(page, "#toast", "dissolved");
  await until(witness, () => !mine());
  assert.deepEqual(faults, []);
});

test("a player is told of a refusal, and of its ooze's death", { timeout }, async (t) => {
  const [operatorToken, playerToken] = ["may-do-anything-at-all", "may-only-play-along"];
  const tokens = ["--operator-token", operatorToken, "--player-token", playerToken];
  const { server, page, faults } = await open(t, PEN, `${CAMERA}&token=${playerToken}`, ...tokens);
  const [operator, rival] = [await server.connect(operatorToken), await server.connect(playerToken)];
  const rivals = await rival.spawnOoze({ x: 26, y: 3, z: 6 }, rival.material("ooze").id, 30);
  await untilMiddleIs(page, isGreen);
  await chooseTool(page, "Ooze");
  await page.mouse.click(middle.x, middle.y);
  await shows(page, "#toast", "Refused: that ooze is another player's");

  await page.mouse.click(middle.x + 190, middle.y);
  await shows(page, "#driven", "216 particles");
  await operator.dissolveOoze(rivals.ooze + 1);
  await shows(page, "#toast", "Your ooze has died");
  assert.deepEqual([await page.locator("#driven").isHidden(), faults], [true, []]);
});
