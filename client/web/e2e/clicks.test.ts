import assert from "node:assert/strict";
import { test } from "node:test";

import { chunkOf, protocol, regionOf } from "@cairn/client";

import { drawn } from "./browser.js";
import { above, chooseTool, middle, open, pointAt, prepare, recordToasts, shows, timeout } from "./page.js";
import { Relay } from "./relay.js";
import { KEEP, until, YARD } from "./server.js";

const { BUSY, TOO_COSTLY, TOO_LARGE } = protocol.Refusal_Reason;
const [OPERATOR, PLAYER, VIEWER] = ["may-do-anything-at-all", "may-only-play-along", "only-for-looking-on"];
const TOKENS = ["--operator-token", OPERATOR, "--player-token", PLAYER, "--viewer-token", VIEWER];

test("a click that can do nothing says why, beforehand and then", { timeout }, async (t) => {
  const { server, page, faults } = await open(t, KEEP, `${above(8, 0, 8)}&token=${PLAYER}`, ...TOKENS);
  const toasts = await recordToasts(page);
  const isExplained = async (why: RegExp) => {
    await shows(page, "#hover", why);
    await page.mouse.click(middle.x, middle.y);
    assert.match(await toasts.next(), why);
  };
  await drawn(page);
  for (const [tool, [x, y, z], why] of [
    ["Dig", [8, 0, 8], /Only operators may dig bedrock/],
    ["Ignite", [16, 1, 4], /Stone does not burn/],
    ["Place", [25, 1, 25], /protected region/],
    ["Explode", [4, 0, 30], /cannot break bedrock/],
    ["Pour", [900, 0, 900], /nothing here/],
  ] as const) {
    await chooseTool(page, tool);
    await pointAt(page, x, y, z);
    await isExplained(why);
  }
  const clients = await (await server.connect(OPERATOR)).listClients();
  assert.deepEqual(
    clients.map(({ edits }) => edits),
    [0n, 0n],
  );

  await page.keyboard.press("7");
  assert.match(await toasts.next(), /no material for oozes/);
  await page.goto(`${server.page}#token=${VIEWER}`);
  await shows(page, "#role", "Viewer");
  await page.getByRole("button", { name: "Dig" }).click({ force: true });
  assert.match(await toasts.next(), /viewer's token cannot edit/);
  await page.mouse.click(middle.x, middle.y);
  assert.match(await toasts.next(), /viewer's token cannot edit/);

  await server.stop();
  await shows(page, "#notice", "Disconnected");
  await page.mouse.click(middle.x, middle.y);
  assert.match(await toasts.next(), /no connection/);
  assert.deepEqual(faults, []);
});

test("wet ground is dug, and a blast that is too weak says so", { timeout }, async (t) => {
  const { server, page, faults } = await open(t, KEEP, above(5, 1, 17));
  const toasts = await recordToasts(page);
  const witness = await server.connect();
  await witness.subscribe(witness.bounds);
  const [ground, film] = [1, 2].map((y) => ({ x: 5, y, z: 17 }));
  await until(witness, () => witness.cell(film).level > 0 && witness.cell(film).level < 64);
  await pointAt(page, 5, 1, 17);
  await shows(page, "#hover", "water 5, 2, 17");
  await page.keyboard.press("3");
  await page.getByLabel("Size").fill("1");
  await shows(page, "#hover", "sand 5, 1, 17");
  await page.mouse.click(middle.x, middle.y);
  await until(witness, () => witness.cell(ground).material !== witness.material("sand").id);

  await chooseTool(page, "Explode");
  await page.getByLabel("Size").fill("1");
  await pointAt(page, 24, 1, 4);
  await shows(page, "#hover", "steel 24, 1, 4");
  await page.mouse.click(middle.x, middle.y);
  assert.match(await toasts.next(), /broke nothing/);
  assert.deepEqual(faults, []);
});

test("a server short of time is asked again quietly, and only a click's refusal is told", { timeout }, async (t) => {
  const { server, page, faults } = await prepare(t, [YARD]);
  const relay = await Relay.of(page);
  const refused = new Set<string>();
  relay.refuses = ({ case: name = "", value }) => {
    const isWide = value && "region" in value && chunkOf(regionOf(value.region).high).x > 0;
    if (isWide) return { reason: TOO_LARGE };
    if (!["inspect", "whatIf", "askStatus", "set"].includes(name)) return undefined;
    refused.add(name);
    return { reason: name === "set" ? BUSY : TOO_COSTLY };
  };
  await page.goto(`${server.page}#${above(10, 0, 10)}`);
  const toasts = await recordToasts(page);
  await pointAt(page, 10, 0, 10);
  await page.keyboard.press("2");
  await shows(page, "#hover", /bedrock 10, 0, 10.*No verdict yet/);
  while (refused.size < 3) await drawn(page);
  assert.deepEqual(await toasts.rest(), []);
  await page.mouse.click(middle.x, middle.y);
  assert.match(await toasts.next(), /busy. Try again/);

  relay.refuses = undefined;
  await shows(page, "#hover", /Temperature.*Everything would stand/);
  assert.deepEqual(faults, []);
});

test("a verdict that is slow to come is awaited quietly, while the card goes on", { timeout }, async (t) => {
  const { server, page, faults } = await prepare(t, [YARD]);
  const relay = await Relay.of(page);
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  relay.delays = (reply) => (reply.case === "problems" ? released : undefined);
  await page.goto(`${server.page}#${above(10, 0, 10)}`);
  const toasts = await recordToasts(page);
  await pointAt(page, 10, 0, 10);
  await chooseTool(page, "Dig");
  await pointAt(page, 43, 6, 8);
  await shows(page, "#hover", /wood 43, 6, 8.*Temperature.*Working out/);
  await pointAt(page, 40, 6, 8);
  await shows(page, "#hover", /stone 40, 6, 8.*Temperature.*Working out/);
  release();
  await shows(page, "#hover", "2 blocks would fall");
  assert.deepEqual([await toasts.rest(), faults], [[], []]);
});
