import assert from "node:assert/strict";
import { test } from "node:test";

import { create } from "@bufbuild/protobuf";
import { protocol } from "@cairn/client";

import {
  above,
  chooseTool,
  isNotRed,
  isRed,
  middle,
  middlePixel,
  middlePixelNow,
  open,
  prepare,
  shows,
  timeout,
  untilMiddleIs,
} from "./page.js";
import { Relay } from "./relay.js";
import { Server, until, YARD } from "./server.js";

test("the viewer loads, edits, draws the change, and outlives its server", { timeout }, async (t) => {
  const { server, page, faults } = await open(t, YARD, above(10, 0, 10));
  assert.ok(isNotRed(await middlePixel(page)));
  const witness = await server.connect();
  await witness.subscribe(witness.bounds);

  await chooseTool(page, "Place");
  await page.getByLabel("Material").selectOption("ruby");
  await page.mouse.move(middle.x, middle.y);
  await shows(page, "#hover", /bedrock 10, 0, 10.*Everything would stand/);
  await page.mouse.click(middle.x, middle.y);
  await until(witness, () => witness.cell({ x: 10, y: 1, z: 10 }).material === witness.material("ruby").id);
  await chooseTool(page, "Look");
  await untilMiddleIs(page, isRed);

  await page.getByLabel("Cutaway").selectOption("y");
  await page.getByLabel("Place of the cut").fill("0");
  await untilMiddleIs(page, isNotRed);
  await page.getByLabel("Cutaway").selectOption("none");
  await untilMiddleIs(page, isRed);

  await server.stop();
  await shows(page, "#notice", /Disconnected.*Reconnecting/);
  const fresh = await Server.start([YARD], server.httpPort);
  t.after(() => fresh.stop());
  await page.locator("#notice").waitFor({ state: "hidden" });
  await untilMiddleIs(page, isNotRed);
  assert.deepEqual(faults, []);
});

test("each tool does its work, and the what-if warns first", { timeout }, async (t) => {
  const { server, page, faults } = await open(t, YARD, above(43, 6, 8));
  const witness = await server.connect();
  await witness.subscribe(witness.bounds);
  const use = async (tool: string, [x, y, z]: number[], card: RegExp) => {
    await page.goto(`${server.page}#${above(x, y, z)}`);
    await chooseTool(page, tool);
    await page.mouse.move(middle.x, middle.y);
    await shows(page, "#hover", card);
    await page.mouse.click(middle.x, middle.y);
  };
  const cell = (x: number, y: number, z: number) => witness.cell({ x, y, z });

  await use("Dig", [40, 6, 8], /stone 40, 6, 8.*Utilisation.*2 blocks would fall/);
  await until(witness, () => cell(40, 6, 8).material === 0 && cell(43, 1, 8).material !== 0);
  await use("Ignite", [43, 1, 8], /wood 43, 1, 8/);
  await until(witness, () => cell(43, 1, 8).burn > 0);
  await use("Explode", [40, 3, 8], /stone 40, 3, 8/);
  await until(witness, () => cell(40, 3, 8).material !== witness.material("stone").id);
  await use("Pour", [10, 0, 20], /bedrock 10, 0, 20/);
  await until(witness, () => cell(10, 1, 20).material === witness.material("water").id);
  assert.deepEqual(faults, []);
});

test("what strains or slides raises dust, which settles", { timeout }, async (t) => {
  const { server, page, faults } = await prepare(t, [YARD], { reducedMotion: "no-preference" });
  const relay = await Relay.of(page);
  await page.goto(`${server.page}#${above(10, 0, 10)}`);
  const clear = String(await middlePixel(page));
  const place = { low: { x: 10, y: 0, z: 10 }, high: { x: 10, y: 0, z: 10 } };
  for (const kind of [protocol.Event_Kind.STRAINING, protocol.Event_Kind.SLID]) {
    const events = [kind, Number("99")].map((kind) => create(protocol.EventSchema, { kind, place, blocks: 50n }));
    relay.amends = (tick) => tick.events.push(...events);
    while (String(await middlePixelNow(page)) === clear);
    relay.amends = undefined;
    await untilMiddleIs(page, (colour) => String(colour) === clear);
  }
  assert.deepEqual(faults, []);
});

test("overlays have legends, and an operator can pause and step", { timeout }, async (t) => {
  const { server, page, faults } = await open(t, YARD, above(60, 1, 28));
  await page.mouse.move(middle.x, middle.y);
  await shows(page, "#hover", /core 60, 1, 28.*of 2,000/);
  assert.ok(await page.getByRole("button", { name: "Ooze" }).isHidden());
  assert.ok(await page.locator("#quantity-option").isDisabled());
  const legends = { utilisation: /100%/, generation: /loose/, awake: /asleep/, fields: /of 2,000/, heat: /1220/ };
  for (const [overlay, legend] of Object.entries(legends)) {
    await page.getByLabel("Overlay").selectOption(overlay);
    await shows(page, "#legend", legend);
  }
  const operator = await server.connect();
  await operator.set([{ position: { x: 60, y: 1, z: 28 }, material: operator.material("furnace").id }]);
  await untilMiddleIs(page, ([red, green, blue]) => red > 200 && green > 200 && blue < red - 20);

  await shows(page, "#clients", "2");
  await page.getByRole("button", { name: "Pause" }).click();
  await shows(page, "#state", "paused");
  const { tick } = await operator.askStatus();
  await page.getByRole("button", { name: "Step" }).click();
  await shows(page, "#tick", new RegExp(`^${(tick + 1n).toLocaleString("en")}$`));
  await page.getByRole("button", { name: "Resume" }).click();
  await shows(page, "#pause", "Pause");
  assert.deepEqual(faults, []);
});

test("a token comes from the address or the prompt, and decides what is offered", { timeout }, async (t) => {
  const tokens = ["--viewer-token", "only-for-looking-on", "--player-token", "base64+like/token=="];
  const { server, page, faults } = await open(t, YARD, "token=not-the-right-token", ...tokens);
  await shows(page, "#token-prompt", "did not accept");
  assert.equal(page.url(), server.page);
  await page.getByPlaceholder("Token").fill(tokens[1]);
  await page.keyboard.press("Enter");
  await shows(page, "#role", "Viewer");
  assert.ok(await page.getByRole("button", { name: "Dig" }).isDisabled());

  await page.goto(`${server.page}#token=${tokens[3]}`);
  await shows(page, "#role", "Player");
  await page.reload();
  await shows(page, "#role", "Player");
  assert.ok(await page.getByRole("button", { name: "Dig" }).isEnabled());
  assert.ok(await page.locator("#operator").isHidden());
  assert.deepEqual([page.url(), faults], [server.page, []]);
});

test("both cameras move, and a drag does not use the tool", { timeout }, async (t) => {
  const { server, page, faults } = await open(t, YARD, above(10, 0, 20));
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await chooseTool(page, "Dig");
  await page.mouse.move(middle.x, middle.y);
  await shows(page, "#hover", "bedrock 10, 0, 20");
  await page.mouse.down();
  await page.mouse.move(middle.x + 110, middle.y, { steps: 2 });
  await page.mouse.up();
  // A quarter turn about the same cell has put the south on the right.
  await shows(page, "#hover", /bedrock 10, 0, 2[1-9]/);

  await page.getByLabel("Camera").selectOption("fly");
  await page.mouse.move(middle.x, middle.y);
  await shows(page, "#hover", "bedrock 10, 0, 20");
  await page.keyboard.down("e");
  await shows(page, "#hover", /bedrock (?!10,)\d+, 0, 20/);
  await page.keyboard.up("e");

  const clients = await (await server.connect()).listClients();
  assert.deepEqual([clients.map(({ edits }) => edits), faults], [[0n, 0n], []]);
});
