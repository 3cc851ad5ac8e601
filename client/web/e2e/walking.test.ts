import assert from "node:assert/strict";
import { test } from "node:test";

import { type Avatar, type Client, protocol } from "@cairn/client";
import type { Page } from "playwright-core";

import { drawn } from "./browser.js";
import { blankPage, middle, prepare, shows, timeout } from "./page.js";
import { GORGE, type Server, until } from "./server.js";

const { STANDING, SWIMMING } = protocol.Stance;
// A walk begins facing as the camera did: east, along the bridge.
const CAMERA = "camera=-6,16,3.5,10,8,3.5";
const BO = "<b>Bo</b>";
const GATE = { low: { x: 10, y: 7, z: 8 }, high: { x: 10, y: 14, z: 15 } };

interface Witness {
  client: Client;
  /** Waits until the server has the avatar of that name so. */
  sees(name: string, holds?: (avatar: Avatar) => boolean): Promise<Avatar>;
}

async function witnessOf(server: Server): Promise<Witness> {
  const client = await server.connect();
  await client.subscribe(client.bounds, { avatars: true });
  return {
    client,
    async sees(name, holds = () => true) {
      for (;;) {
        const avatar = [...client.avatars].find((each) => each.name === name && holds(each));
        if (avatar) return avatar;
        await client.synced();
      }
    },
  };
}

/** The sign of harm goes by itself, perhaps before a slow test looks. */
async function recordHarm(page: Page): Promise<void> {
  await page.evaluate(`{
    window.told = "";
    for (const each of document.querySelectorAll("#harm, #feed")) {
      new MutationObserver(() => (told += each.id + ": " + each.textContent + "\\n")).observe(each, { childList: true });
    }
  }`);
}

async function untilTold(page: Page, news: RegExp): Promise<void> {
  while (!news.test(await page.evaluate<string>("new Promise(requestAnimationFrame).then(() => told)")));
}

test("two players walk, see each other, bring down a bridge, and are swept off by a flood", { timeout }, async (t) => {
  const { server, page: ada, faults } = await prepare(t, [GORGE]);
  const { page: bo, faults: moreFaults } = await blankPage(t);
  const witness = await witnessOf(server);
  const { client } = witness;
  await Promise.all([
    ada.goto(`${server.page}#${CAMERA}`),
    bo.goto(`${server.page}#${CAMERA}&name=${encodeURIComponent(BO)}`),
  ]);
  await Promise.all([ada, bo].flatMap((page) => [drawn(page), recordHarm(page)]));

  await ada.getByRole("button", { name: "Walk" }).click();
  await ada.getByLabel("Name").fill("Ada");
  await ada.keyboard.press("Enter");
  await shows(ada, "#walk-hint", "WASD");
  await ada.keyboard.down("w");
  await witness.sees("Ada", ({ position }) => position.x > 13.6);
  await ada.keyboard.up("w");

  await bo.keyboard.press("g");
  await shows(bo, "#names", "Ada");
  await ada.mouse.click(middle.x, middle.y);
  await ada.locator("#crosshair").waitFor();
  // Half a turn.
  await ada.mouse.move(middle.x + 1257, middle.y);
  await shows(ada, "#names", BO);
  assert.equal(await ada.locator("#names b").count(), 0);
  await witness.sees(
    "Ada",
    ({ yaw, position, stance }) => Math.cos(yaw) < -0.9 && position.y === 9 && stance === STANDING,
  );

  await bo.keyboard.down("w");
  await witness.sees("Ada", ({ position }) => position.y < 8);
  await bo.keyboard.up("w");
  await untilTold(ada, /feed: .*<b>Bo<\/b> brought down/);

  for (const [name, z] of [
    ["Ada", 10.5],
    [BO, 13.5],
  ] as const) {
    await client.moveAvatar((await witness.sees(name)).id, { to: { x: 14.5, y: 13, z } });
    await witness.sees(name, ({ position, stance }) => position.z === z && stance === STANDING);
  }
  await untilTold(ada, /harm: You hit the ground/);
  await untilTold(bo, /feed: .*Ada hit the ground/);
  await client.fill(GATE, 0);
  for (const name of ["Ada", BO]) {
    await witness.sees(name, ({ position, stance }) => position.x > 18 && position.y < 6 && stance === SWIMMING);
  }

  await bo.keyboard.press("g");
  await until(client, () => client.avatars.size === 1);
  assert.deepEqual([...faults, ...moreFaults], []);
});

test("a captured mouse uses the tools on what is in the middle of the view", { timeout }, async (t) => {
  const { server, page, faults } = await prepare(t, [GORGE]);
  const witness = await witnessOf(server);
  await page.goto(`${server.page}#${CAMERA}&name=Ada`);
  await drawn(page);
  await page.keyboard.press("g");
  await shows(page, "#walk-hint", "WASD");
  await page.keyboard.press("2");
  await page.mouse.click(middle.x, middle.y);
  await page.locator("#crosshair").waitFor();
  await page.mouse.move(middle.x, middle.y + 210);
  await witness.sees("Ada", ({ pitch }) => pitch < -0.5);
  await drawn(page);
  await page.mouse.down();
  await page.mouse.up();
  const { client } = witness;
  await until(client, () => client.cell({ x: 5, y: 9, z: 3 }).material === client.material("wood").id);
  assert.equal((await client.listClients()).filter(({ avatar }) => avatar !== 0).length, 1);
  assert.deepEqual(faults, []);
});

test("on a phone, a player walks with a stick, jumps, looks by dragging and taps to build", { timeout }, async (t) => {
  const viewport = { width: 360, height: 640 };
  const { server, page, faults } = await prepare(t, [GORGE], { viewport, hasTouch: true, isMobile: true });
  const witness = await witnessOf(server);
  const { client } = witness;
  await page.goto(`${server.page}#${CAMERA}&name=Cy`);
  await drawn(page);
  await page.getByRole("button", { name: "Walk" }).tap();
  await page.locator("#jump").waitFor();
  const session = await page.context().newCDPSession(page);
  const touch = (
    type: "touchStart" | "touchMove" | "touchEnd",
    ...points: { x: number; y: number }[]
  ): Promise<unknown> =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map((point, id) => ({ ...point, id })) });
  const spotOn = async (selector: string, down: number): Promise<{ x: number; y: number }> => {
    const box = await page.locator(selector).boundingBox();
    assert.ok(box);
    return { x: box.x + box.width / 2, y: box.y + box.height * down };
  };

  // Backward, to the world's side, with a second finger on the button meanwhile.
  const thumb = await spotOn("#walk-stick", 0.95);
  await touch("touchStart", thumb);
  await witness.sees("Cy", ({ position }) => position.x < 0.35);
  await touch("touchStart", thumb, await spotOn("#jump", 0.5));
  await witness.sees("Cy", ({ position }) => position.y > 9.5);
  await touch("touchEnd");

  await touch("touchStart", { x: 180, y: 200 });
  await touch("touchMove", { x: 180, y: 290 });
  await witness.sees("Cy", ({ pitch, stance }) => pitch < -0.5 && stance === STANDING);
  await touch("touchEnd");
  await page.getByRole("button", { name: "Place" }).tap();
  await drawn(page);
  await page.touchscreen.tap(viewport.width / 2, viewport.height / 2);
  await until(client, () => client.cell({ x: 2, y: 9, z: 3 }).material === client.material("wood").id);
  assert.deepEqual(faults, []);
});
