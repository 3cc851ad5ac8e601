// Two pages play a round of examples/siege. An operator holds the clock in the attack, so a slow page loses no time.
import assert from "node:assert/strict";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test, type TestContext } from "node:test";

import { type Client, keyOf, type Point, pointsIn } from "@cairn/client";
import type { Page } from "playwright-core";

import { drawn } from "./browser.js";
import { blankPage, chooseTool, middle, prepare, recordToasts, shows, timeout } from "./page.js";
import { example, until } from "./server.js";

const TICKS_PER_SECOND = 20;
const RADIANS_PER_PIXEL = 0.0025;
const ABOVE_GROUND = { low: { x: 0, y: 8, z: 0 }, high: { x: 99, y: 39, z: 55 } };
const FULL_STOCK = "Stone 500, wood 300";
/** Of the north tower that each team attacks, from front to back. */
const TOWER_XS = { red: [76, 77, 78], blue: [23, 22, 21] };

const status = (page: Page, text: string | RegExp) => shows(page, "#game-status", text);
const blocksOf = ({ cells }: Client) =>
  [...pointsIn(ABOVE_GROUND)]
    .filter((cell) => cells.byte(cell, 0) !== 0)
    .map((cell) => `${keyOf(cell)} ${cells.byte(cell, 0)}`);

async function teamOf(page: Page): Promise<"red" | "blue"> {
  await status(page, "You are");
  return (await page.locator("#game-status").innerText()).includes("You are red") ? "red" : "blue";
}

/** Captures the mouse. Bearings are in radians from the walker's first, to the right and upward. */
async function takeMouse(page: Page) {
  await drawn(page);
  await page.mouse.click(middle.x, middle.y);
  await page.locator("#crosshair").waitFor();
  return {
    async clickToward(right: number, up: number): Promise<void> {
      await page.mouse.move(middle.x + right / RADIANS_PER_PIXEL, middle.y - up / RADIANS_PER_PIXEL);
      // The camera turns in the next frame.
      await page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
      await page.mouse.down();
      await page.mouse.up();
    },
  };
}

/** A newcomer looks level, straight across the moat. */
function bearingOf(target: Point, soles: Point): [right: number, up: number] {
  const turn = Math.atan2(target.z - soles.z, target.x - soles.x) - Math.atan2(0, target.x - soles.x);
  const distance = Math.hypot(target.x - soles.x, target.z - soles.z);
  return [Math.atan2(Math.sin(turn), Math.cos(turn)), Math.atan2(target.y - soles.y - 1.6, distance)];
}

/** A copy of the game with other phases. Returns the server's options. */
async function shortenedSiege(t: TestContext): Promise<string[]> {
  const folder = await mkdtemp(join(tmpdir(), "cairn-siege-"));
  t.after(() => rm(folder, { recursive: true }));
  await cp(dirname(example("siege/cairn")), folder, { recursive: true });
  const settings = join(folder, "settings.lua");
  const phases = "build = 3600, attack = 30, over = 3";
  await writeFile(
    settings,
    (await readFile(settings, "utf8")).replace(/build = \d+, attack = \d+, over = \d+/, phases),
  );
  return ["--config", join(folder, "cairn.toml"), "--no-save", "--tick-rate", "60"];
}

async function stepUntil(operator: Client, holds: () => boolean, ticks = 5): Promise<void> {
  do {
    await operator.step(ticks);
    await operator.synced();
  } while (!holds());
}

test("two players build, throw shot until a tower falls, and begin the next round", { timeout }, async (t) => {
  const { server, page: ann, faults } = await prepare(t, await shortenedSiege(t));
  const { page: bob, faults: moreFaults } = await blankPage(t);
  const both = (check: (page: Page) => Promise<unknown>) => Promise.all([ann, bob].map(check));

  await ann.goto(server.page);
  await shows(ann, "#walk-hint", "WASD");
  const reconnected = new Promise((resolve) =>
    ann.once("websocket", (socket) => socket.once("framereceived", resolve)),
  );
  await ann.keyboard.type("Ann");
  await ann.keyboard.press("Enter");
  // Her nameless self must have left too.
  await reconnected;
  await shows(ann, "#clients", /^1$/);
  await bob.goto(`${server.page}#name=Bob`);
  const [team, otherTeam] = [await teamOf(ann), await teamOf(bob)];
  assert.notEqual(team, otherTeam);
  await shows(ann, "#names", "Bob");
  await shows(bob, "#names", "Ann");

  // It is a player too, so it comes after the teams are chosen, and must be ready.
  const operator = await server.connect();
  await operator.subscribe(operator.bounds, { avatars: true });
  await until(operator, () => operator.avatar.id !== 0);
  await operator.sendGame("ready");
  const blocksAtFirst = blocksOf(operator);
  const headline = () => operator.hud?.status[0] ?? "";
  const score = () => Number(new RegExp(`${team} (\\d+)`, "i").exec(headline())?.[1]);

  const tools = await bob.locator("#tools button:visible").allTextContents();
  assert.deepEqual(tools, ["1Look", "2Place", "3Dig", "5Ignite"]);
  await chooseTool(bob, "Place");
  await bob.keyboard.press("m");
  await bob.keyboard.press("]");
  const toasts = await recordToasts(bob);
  const bobsMouse = await takeMouse(bob);
  await bobsMouse.clickToward(0, -0.35);
  await status(bob, "Stone 492, wood 300");
  await status(ann, FULL_STOCK);
  await bob.keyboard.press("3");
  await bobsMouse.clickToward(0, -1);
  assert.equal(await toasts.next(), "The turf is too hard to dig.");

  await chooseTool(ann, "Ready");
  await status(ann, "Waiting for the others");
  const held = until(operator, () => headline().includes("Attack")).then(() => operator.pause());
  await Promise.all([bob.keyboard.press("k"), held]);
  await both((page) => status(page, "Round 1: Attack"));

  const soles = [...operator.avatars].find(({ name }) => name === "Ann")?.position;
  assert.ok(soles);
  const annsMouse = await takeMouse(ann);
  await ann.keyboard.press("f");
  const xs = TOWER_XS[team];
  const isBrick = (cell: Point) => operator.cell(cell).material === operator.material("brick").id;
  for (let shots = 1; isBrick({ x: xs[0], y: 20, z: 20 }); shots++) {
    // What is left of one course of bricks. It takes two shots as a rule.
    const target = xs.flatMap((x) => [20, 19, 21].map((z) => ({ x, y: 15, z }))).find(isBrick);
    assert.ok(target, "the tower stands on nothing");
    const earlier = new Set([...operator.bodies].map(({ id }) => id));
    await annsMouse.clickToward(...bearingOf({ x: target.x + 0.5, y: target.y + 0.5, z: target.z + 0.5 }, soles));
    await stepUntil(
      operator,
      () => [...operator.bodies].some(({ id }) => !earlier.has(id)) || !headline().includes("Attack"),
    );
    // For it to land, and the next to be loaded.
    await stepUntil(operator, () => true, 5 * TICKS_PER_SECOND);
    assert.match(headline(), /Attack/, "the tower outlasted the attack");
    await status(ann, `Stone ${500 - 8 * shots},`);
  }
  assert.ok(score() >= 45, `the top of a tower scored ${score()}`);
  await both((page) => status(page, team === "red" ? `Red ${score()}, Blue 0` : `Red 0, Blue ${score()}`));
  await status(ann, `Your damage has scored ${score()}`);

  await stepUntil(operator, () => !headline().includes("Attack"), TICKS_PER_SECOND);
  await both((page) => status(page, `${team} wins, ${score()} to 0.`));

  await operator.resume();
  await both((page) => status(page, new RegExp(`Round 2: Build.*Red 0, Blue 0.*${FULL_STOCK}`)));
  await operator.synced();
  assert.deepEqual(blocksOf(operator), blocksAtFirst);

  await ann.reload();
  await status(ann, "Round 2");
  assert.ok(await ann.locator("#name-prompt").isHidden());
  assert.deepEqual([...faults, ...moreFaults], []);
});
