import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import { create } from "@bufbuild/protobuf";
import { type Heading, protocol, STILL } from "@cairn/client";
import type { Page } from "playwright-core";

import { drawn } from "./browser.js";
import { prepare, shows, timeout } from "./page.js";
import { Relay } from "./relay.js";
import { PEN, until } from "./server.js";

const viewport = { width: 360, height: 640 };
const middle = [viewport.width / 2, viewport.height / 2] as const;
// From the west, so that up on the screen is east.
const CAMERA = "camera=8.5,20,6.5,26.5,3,6.5";

const preparePhone = (t: TestContext) => prepare(t, [PEN], { viewport, hasTouch: true, isMobile: true });
const tap = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).tap();

/** Holds a thumb on a stick, toward a side of the screen, until `meanwhile` is done. */
async function hold(page: Page, stick: string, right: number, up: number, meanwhile: () => Promise<unknown>) {
  const box = await page.locator(stick).boundingBox();
  assert.ok(box);
  const thumb = { x: box.x + box.width * (0.5 + 0.3 * right), y: box.y + box.height * (0.5 - 0.3 * up) };
  const session = await page.context().newCDPSession(page);
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [thumb] });
  await meanwhile();
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

async function chooseFlying(page: Page): Promise<void> {
  await tap(page, "View");
  await page.getByLabel("Camera").selectOption("fly");
  await tap(page, "View");
}

async function spawnOoze(page: Page): Promise<void> {
  await drawn(page);
  await tap(page, "Ooze");
  await page.getByLabel("Size").fill("3");
  await page.touchscreen.tap(...middle);
  await shows(page, "#driven", "27 particles");
}

/** What sticks out of the screen or its own panel, or covers another. */
async function clashes(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const found: string[] = [];
    const parts = [...document.querySelectorAll("#hud .panel, .stick")].filter((part) => part.clientHeight > 0);
    parts.forEach((part, at) => {
      const a = part.getBoundingClientRect();
      if (a.left < 0 || a.top < 0 || a.right > innerWidth || a.bottom > innerHeight) found.push(`${part.id} is off`);
      if (part.scrollWidth > part.clientWidth) found.push(`${part.id} is too full`);
      for (const other of parts.slice(at + 1)) {
        const b = other.getBoundingClientRect();
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (across > 0.5 && down > 0.5) found.push(`${part.id} meets ${other.id}`);
      }
    });
    return found;
  });
}

test("on a phone, a tap shows a cell, and sticks fly the camera and drive an ooze", { timeout }, async (t) => {
  const { server, page, faults } = await preparePhone(t);
  const witness = await server.connect();
  await witness.subscribe(witness.bounds);
  await page.goto(`${server.page}#${CAMERA}`);
  await drawn(page);
  await page.touchscreen.tap(...middle);
  const start = page.locator("#hover", { hasText: /bedrock 26, 2, 6.*Temperature/ });
  await start.waitFor();

  await chooseFlying(page);
  for (const [stick, right, up] of [
    ["#fly-stick", 1, 0],
    ["#climb-stick", 0, 1],
  ] as const) {
    await hold(page, stick, right, up, () => start.waitFor({ state: "hidden" }));
    await tap(page, "Reset view");
    await start.waitFor();
  }

  await spawnOoze(page);
  const untilHeading = ({ x, z }: Heading) =>
    until(witness, () => witness.oozes.some(({ heading }) => heading.x === x && heading.z === z));
  await hold(page, "#ooze-stick", -1, 1, () => untilHeading({ x: 1, z: -1 }));
  await untilHeading(STILL);
  await tap(page, "Dissolve");
  await until(witness, () => witness.oozes.length === 0);
  assert.deepEqual([await page.locator("#ooze-stick").isHidden(), faults], [true, []]);
});

test("nothing overlaps on a phone or a tablet, upright or on its side", { timeout }, async (t) => {
  const { server, page, faults } = await preparePhone(t);
  const notice = create(protocol.NoticeSchema, { tick: 1_000_000n, text: "The dam is breached", unlessEdited: true });
  (await Relay.of(page)).amends = (tick) => (tick.notice = notice);
  await page.goto(`${server.page}#${CAMERA}`);
  await spawnOoze(page);
  await chooseFlying(page);
  await page.getByLabel("Overlay").selectOption("heat", { force: true });
  await (await server.connect()).pause();
  await tap(page, "Pour");
  await page.touchscreen.tap(...middle);
  await shows(page, "#waiting", "1 edit waits");

  for (const [width, height] of [
    [360, 640],
    [390, 844],
    [640, 360],
    [844, 390],
  ]) {
    await page.setViewportSize({ width, height });
    for (const button of ["Server", "View", "View"]) {
      await tap(page, button);
      assert.deepEqual(await clashes(page), [], `at ${width} by ${height}, after ${button}`);
    }
  }
  await page.setViewportSize({ width: 768, height: 1024 });
  await drawn(page);
  assert.deepEqual([await clashes(page), faults], [[], []]);
});
