import assert from "node:assert/strict";
import { test } from "node:test";

import { drawn } from "./browser.js";
import { above, middle, open, pointAt, shows, timeout } from "./page.js";
import { YARD } from "./server.js";

test("a cutaway starts at what is in the middle, and the view can be reset", { timeout }, async (t) => {
  const { server, page, faults } = await open(t, YARD, "");
  await drawn(page);
  await page.mouse.move(middle.x, middle.y);
  await shows(page, "#hover", "bedrock");
  const home = await page.locator("#hover header").textContent();
  assert.ok(home);

  await pointAt(page, 42, 6, 8);
  for (const [axis, place] of Object.entries({ y: "6", x: "42", z: "8" })) {
    await page.getByLabel("Cutaway").selectOption(axis);
    assert.equal(await page.getByLabel("Place of the cut").inputValue(), place);
  }
  await page.goto(`${server.page}#`);
  await shows(page, "#hover", "wood 42, 6, 8");
  await page.keyboard.press("r");
  await shows(page, "#hover", home);
  assert.equal(await page.getByLabel("Cutaway").inputValue(), "none");

  // With a camera in the address, that is where the view began.
  await pointAt(page, 10, 0, 20);
  await page.getByLabel("Camera").selectOption("fly");
  await shows(page, "#hover", "bedrock 10, 0, 20");
  await page.keyboard.down("d");
  await page.locator("#hover", { hasText: "bedrock 10, 0, 20" }).waitFor({ state: "hidden" });
  await page.keyboard.up("d");
  await page.getByRole("button", { name: "Reset view" }).click();
  await page.mouse.move(middle.x, middle.y);
  await shows(page, "#hover", "bedrock 10, 0, 20");
  assert.deepEqual(faults, []);
});

test("keys work after a list is dismissed, and a keyboard can still choose from one", { timeout }, async (t) => {
  const { page, faults } = await open(t, YARD, above(10, 0, 10));
  await drawn(page);
  const overlay = page.getByLabel("Overlay");
  await overlay.click();
  await page.keyboard.press("Escape");
  await page.keyboard.press("3");
  await shows(page, "#tools [aria-pressed=true]", "Dig");

  // "A" moves the camera, and is also the first letter of an overlay.
  await overlay.focus();
  await page.keyboard.press("a");
  await page.keyboard.press("2");
  await shows(page, "#tools [aria-pressed=true]", "Place");
  assert.equal(await overlay.inputValue(), "none");

  await page.getByRole("link", { name: "Licences" }).focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowDown");
  assert.deepEqual([await overlay.inputValue(), faults], ["utilisation", []]);
});

test("a mistyped token leaves the connection as it was", { timeout }, async (t) => {
  const [operatorToken, playerToken] = ["may-do-anything-at-all", "may-only-play-along"];
  const tokens = ["--operator-token", operatorToken, "--player-token", playerToken];
  const { server, page, faults } = await open(t, YARD, `token=${playerToken}`, ...tokens);
  await shows(page, "#role", "Player");
  const operator = await server.connect(operatorToken);
  const clients = async () => (await operator.listClients()).map(({ id }) => id).sort();
  const before = await clients();
  const enter = async (token: string) => {
    await page.getByPlaceholder("Token").fill(token);
    await page.keyboard.press("Enter");
  };

  await page.getByRole("button", { name: "Player" }).click();
  await enter("may-do-anything-at-al");
  await shows(page, "#token-prompt", "did not accept that token. You are still connected");
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.goto(`${server.page}#token=a-link-that-is-wrong`);
  await page.locator("#token-prompt[open]").waitFor();
  assert.deepEqual(await clients(), before);

  // A fresh load with a wrong link keeps the tab's token too.
  await page.goto(`${server.page}?again#token=a-link-that-is-wrong`);
  await shows(page, "#token-prompt", "did not accept");
  await shows(page, "#role", "Player");
  await enter(operatorToken);
  await shows(page, "#role", "Operator");
  assert.deepEqual([await page.locator("#token-prompt").isHidden(), faults], [true, []]);
});
