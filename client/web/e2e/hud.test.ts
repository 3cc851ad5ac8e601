// The page's part in a game. A relay plays the script.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import type { MessageInitShape } from "@bufbuild/protobuf";
import { protocol } from "@cairn/client";

import { drawn } from "./browser.js";
import { above, chooseTool, middle, prepare, shows, timeout } from "./page.js";
import { Relay } from "./relay.js";
import { GORGE, until } from "./server.js";

const { AGAINST_RULES } = protocol.Refusal_Reason;
const actions = [
  { name: "fire", label: "<i>Fire</i>", aimed: true },
  { name: "ready", label: "Ready" },
];

async function game(t: TestContext, fragment: string) {
  const prepared = await prepare(t, [GORGE]);
  const { page, server } = prepared;
  const relay = await Relay.of(page);
  relay.scripted = true;
  await page.goto(`${server.page}#${fragment}`);
  await drawn(page);
  let seconds = 0;
  const showHud = async (hud: MessageInitShape<typeof protocol.HudSchema>): Promise<void> => {
    const line = `<b>${++seconds}</b>`;
    relay.tellPage?.({ case: "hud", value: { actions: hud.actions, toolbox: hud.toolbox, status: [line] } });
    await shows(page, "#game-status", line);
  };
  const nextHeard = async (): Promise<unknown> => {
    while (relay.heard.length === 0) await page.evaluate("new Promise(requestAnimationFrame)");
    return relay.heard.shift();
  };
  return { ...prepared, relay, showHud, nextHeard, client: await server.connect() };
}

test("a hud's actions and toolbox are offered, and a new hud leaves what is still valid", { timeout }, async (t) => {
  const { page, relay, showHud, nextHeard, client, faults } = await game(t, `${above(3, 8, 3)}&name=Ada`);
  const [stone, wood] = ["stone", "wood"].map((name) => client.material(name).id);
  const toolbox = { tools: ["place"], materials: [stone, wood] };
  const chosen = () => page.locator('#toolbar [aria-pressed="true"]').getAttribute("aria-label");
  await showHud({ actions, toolbox });
  relay.tellPage?.({ case: "said", value: "<b>Welcome</b>" });
  await shows(page, "#said", "<b>Welcome</b>");
  assert.deepEqual(await page.locator("#tools button:visible").allTextContents(), ["1Look", "2Place"]);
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
  await page.keyboard.press("t");
  assert.deepEqual(await nextHeard(), ["ready", ""]);
  await page.mouse.click(middle.x, middle.y);
  assert.deepEqual(await nextHeard(), ["fire", '{"x":3,"y":8,"z":3}']);
  relay.refuses = (body) => (body.case === "game" ? { reason: AGAINST_RULES, detail: "Still loading!" } : undefined);
  await page.mouse.click(middle.x, middle.y);
  await shows(page, "#toast", /^Still loading!$/);
  await showHud({});
  assert.equal(await chosen(), "Look");
  assert.deepEqual(faults, []);
});

test("a visitor gives a name once, and walks whenever it is given an avatar", { timeout }, async (t) => {
  const { page, relay, showHud, nextHeard, client, faults } = await game(t, "");
  await client.subscribe(client.bounds, { avatars: true });
  const give = () => relay.askServer?.({ case: "spawnAvatar", value: {} });
  give();
  await shows(page, "#walk-hint", "WASD");
  await page.keyboard.type("Gift");
  await page.keyboard.press("Enter");
  await page.locator("#walk-hint").waitFor({ state: "hidden" });
  await drawn(page);
  give();
  await until(client, () => [...client.avatars].map(({ name }) => name).join() === "Gift");
  await shows(page, "#walk-hint", "WASD");
  await page.mouse.click(middle.x, middle.y);
  await page.locator("#crosshair").waitFor();
  await showHud({ actions });
  await page.keyboard.press("t");
  assert.deepEqual(await nextHeard(), ["ready", ""]);

  relay.askServer?.({ case: "removeAvatar", value: {} });
  await shows(page, "#walk-hint", "no avatar");
  assert.ok(await page.locator("#toast").isHidden());
  give();
  await page.locator("#walk-hint").waitFor({ state: "hidden" });
  assert.ok(await page.locator("#crosshair").isVisible());
  await page.keyboard.down("w");
  await until(client, () => [...client.avatars].some(({ position }) => position.x > 5));
  await page.keyboard.up("w");

  await page.reload();
  await drawn(page);
  assert.ok(await page.locator("#name-prompt").isHidden());
  relay.refuses = (body) => (body.case === "spawnAvatar" ? { reason: AGAINST_RULES, detail: "Not yet!" } : undefined);
  await page.keyboard.press("g");
  await shows(page, "#toast", /^Not yet!$/);
  assert.deepEqual(faults, []);
});
