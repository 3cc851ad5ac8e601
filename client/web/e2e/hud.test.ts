// What a script may do to a page, and Siege's does not on demand. A relay plays the script.
import assert from "node:assert/strict";
import { test } from "node:test";

import type { MessageInitShape } from "@bufbuild/protobuf";
import { protocol } from "@cairn/client";

import { drawn } from "./browser.js";
import { chooseTool, middle, prepare, shows, timeout } from "./page.js";
import { Relay } from "./relay.js";
import { GORGE, until } from "./server.js";

const { AGAINST_RULES } = protocol.Refusal_Reason;
const actions = [
  { name: "fire", label: "<i>Fire</i>", aimed: true },
  { name: "ready", label: "Ready" },
];

test("a new hud leaves what is still valid, and a walk outlasts its avatar", { timeout }, async (t) => {
  const { page, server, faults } = await prepare(t, [GORGE]);
  const relay = await Relay.of(page);
  relay.scripted = true;
  await page.goto(`${server.page}#name=Ada`);
  await drawn(page);
  let seconds = 0;
  const showHud = async (hud: MessageInitShape<typeof protocol.HudSchema>): Promise<void> => {
    const line = `<b>${++seconds}</b>`;
    relay.tellPage?.({ case: "hud", value: { actions: hud.actions, toolbox: hud.toolbox, status: [line] } });
    await shows(page, "#game-status", line);
  };
  const client = await server.connect();
  const [stone, wood] = ["stone", "wood"].map((name) => client.material(name).id);
  const toolbox = { tools: ["place"], materials: [stone, wood] };
  const chosen = () => page.locator('#toolbar [aria-pressed="true"]').getAttribute("aria-label");
  await showHud({ actions, toolbox });
  relay.tellPage?.({ case: "said", value: "<b>Welcome</b>" });
  await shows(page, "#said", "<b>Welcome</b>");
  await page.keyboard.press("3");
  await shows(page, "#toast", "does not offer Dig");

  await page.keyboard.press("2");
  await page.locator("#material").click();
  await showHud({ actions, toolbox });
  assert.equal(await page.locator("#material:open").inputValue(), "wood");
  await page.keyboard.press("Escape");
  for (const materials of [[stone], [stone, wood]]) {
    await showHud({ actions, toolbox: { ...toolbox, materials } });
    assert.deepEqual([await chosen(), await page.locator("#material").inputValue()], ["Place", "stone"]);
  }
  await showHud({ actions, toolbox: {} });
  assert.equal(await chosen(), "Look");

  await chooseTool(page, "<i>Fire</i>");
  await showHud({ actions: [{ ...actions[0], label: "Fire again" }, actions[1]] });
  assert.equal(await page.locator(":focus").getAttribute("aria-label"), "Fire again");
  await showHud({});
  assert.equal(await chosen(), "Look");

  await client.subscribe(client.bounds, { avatars: true });
  const give = () => relay.askServer?.({ case: "spawnAvatar", value: {} });
  const takeAway = async (): Promise<void> => {
    relay.askServer?.({ case: "removeAvatar", value: {} });
    await shows(page, "#walk-hint", "no avatar");
  };
  give();
  await shows(page, "#walk-hint", "WASD");
  await page.mouse.click(middle.x, middle.y);
  await page.locator("#crosshair").waitFor();
  await takeAway();
  assert.ok(await page.locator("#toast").isHidden());
  // About face, which the next avatar must not inherit.
  await page.mouse.move(middle.x + 1250, middle.y);
  give();
  await page.locator("#walk-hint").waitFor({ state: "hidden" });
  assert.ok(await page.locator("#crosshair").isVisible());
  await page.keyboard.down("w");
  await until(client, () => [...client.avatars].some(({ position }) => position.x > 5));
  await page.keyboard.up("w");

  await takeAway();
  await page.keyboard.press("g");
  relay.refuses = (body) => (body.case === "spawnAvatar" ? { reason: AGAINST_RULES, detail: "Not yet!" } : undefined);
  await page.keyboard.press("g");
  await shows(page, "#toast", /^Not yet!$/);
  assert.deepEqual(faults, []);
});
