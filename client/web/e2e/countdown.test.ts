import assert from "node:assert/strict";
import { test } from "node:test";

import { create } from "@bufbuild/protobuf";
import { protocol } from "@cairn/client";

import { above, chooseTool, middle, pointAt, prepare, shows, timeout } from "./page.js";
import { Relay } from "./relay.js";
import { YARD } from "./server.js";

test("the demo counts down to its breach, and a visitor's edit calls that off", { timeout }, async (t) => {
  const { server, page, faults } = await prepare(t, ["--wait-for-client"]);
  const operator = await server.connect();
  await operator.pause();
  await operator.step(300 - Number((await operator.askStatus()).tick));
  await page.goto(`${server.page}#${above(10, 8, 110)}`);
  await shows(page, "#countdown", /10 s after the pause: The dam is breached\s*Any edit calls it off/);

  await chooseTool(page, "Place");
  await pointAt(page, 10, 8, 110);
  await page.mouse.click(middle.x, middle.y);
  await shows(page, "#waiting", "1 edit waits");
  await page.getByRole("button", { name: "Step" }).click();
  await shows(page, "#countdown", "Called off: The dam is breached");
  assert.deepEqual(faults, []);
});

test("a scene's notice is shown as text", { timeout }, async (t) => {
  const { server, page, faults } = await prepare(t, [YARD, "--tick-rate", "10"]);
  const relay = await Relay.of(page);
  const text = '<img src="icon.svg"> &amp; <b>so on</b>';
  relay.amends = (tick) => (tick.notice = create(protocol.NoticeSchema, { tick: tick.tick + 70n, text }));
  await page.goto(server.page);
  await shows(page, "#countdown", `In 7 s: ${text}`);
  assert.ok(await page.locator("#countdown-advice").isHidden());
  relay.amends = undefined;
  await page.locator("#countdown").waitFor({ state: "hidden" });
  assert.deepEqual(faults, []);
});
