// Remakes the viewer's pictures in docs/images, from the server whose path is in CAIRN.
// Any arguments name the pictures to make.
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import type { Client } from "@cairn/client";
import type { Browser, Page } from "playwright-core";

import { drawn, launchBrowser } from "../e2e/browser.js";
import { example, Server } from "../e2e/server.js";
import { bundleViewer, WORKSPACE } from "./bundle.js";

interface Picture {
  name: string;
  /** In examples. For a game, it is the file of settings. */
  scene: string;
  isGame?: boolean;
  tick: number;
  camera: number[];
  size: { width: number; height: number };
  /** Before the page opens. */
  edit?(operator: Client): Promise<void>;
  arrange?(page: Page, operator: Client): Promise<void>;
}

const IMAGES = join(WORKSPACE, "../../docs/images");

const PICTURES: Picture[] = [
  {
    name: "viewer",
    scene: "demo",
    tick: 516,
    camera: [74, 88, 188, 76, 14, 66],
    size: { width: 1440, height: 810 },
    async edit(operator) {
      // The demo's own fire and blast come too late to share a picture with the raft.
      await Promise.all([
        operator.ignite({ low: { x: 52, y: 9, z: 27 }, high: { x: 53, y: 13, z: 31 } }),
        operator.explode({ x: 94, y: 15, z: 97 }, 7, 90),
        operator.step(120),
      ]);
    },
  },
  {
    name: "viewer-utilisation",
    scene: "impossible-tower",
    tick: 50,
    camera: [4, 52, -66, 32.5, 24.5, 32.5],
    size: { width: 1100, height: 620 },
    async arrange(page) {
      await page.getByLabel("Overlay").selectOption("utilisation");
      await page.mouse.move(550, 310);
      await page.locator("#hover", { hasText: "Utilisation" }).waitFor();
    },
  },
  {
    name: "ooze",
    scene: "ooze",
    tick: 73,
    camera: [70, 18, 48, 47, 4, 24],
    size: { width: 1100, height: 620 },
    async arrange(page, operator) {
      await page.getByRole("button", { name: "Ooze" }).click();
      await drawn(page);
      await page.mouse.click(550, 300);
      // Taking it over is an edit, which waits for a tick.
      while (await page.locator("#driven").isHidden()) await operator.step();
      await page.mouse.move(100, 100);
    },
  },
  {
    name: "siege",
    scene: "siege/cairn",
    isGame: true,
    tick: 20,
    camera: [45, 19, 3, 72, 12, 25],
    size: { width: 1280, height: 720 },
    async arrange(page, operator) {
      await operator.resume();
      await page.getByRole("button", { name: "Ready" }).click();
      await operator.sendGame("ready");
      await page.locator("#game-status", { hasText: "Attack" }).waitFor();
      await operator.sendGame("shot", { x: 76, y: 15, z: 20 });
      // That takes longer than loading does.
      await page.locator("#said div").last().waitFor({ state: "detached" });
      await operator.sendGame("shot", { x: 78, y: 15, z: 20 });
      await operator.pause();
      await operator.step(72);
      // In a pause this frees the camera, and the hud does not yet miss the avatar.
      await page.keyboard.press("g");
      await page.keyboard.press("r");
      await page.keyboard.press("f");
    },
  },
];

async function take(browser: Browser, picture: Picture): Promise<void> {
  const server = await Server.start([...(picture.isGame ? ["--config"] : []), example(picture.scene)]);
  try {
    const operator = await server.connect("", "Red captain");
    await operator.pause();
    const page = await browser.newPage({ viewport: picture.size, reducedMotion: "reduce" });
    await operator.step(picture.tick - Number((await operator.askStatus()).tick));
    await picture.edit?.(operator);
    await page.goto(`${server.page}#camera=${picture.camera.join()}&name=Blue`);
    await picture.arrange?.(page, operator);
    await page.locator("#tick", { hasText: String((await operator.askStatus()).tick) }).waitFor();
    await page.locator("#traffic", { hasText: "/s" }).waitFor();
    await drawn(page);
    await page.screenshot({ path: join(IMAGES, `${picture.name}.jpg`), quality: 84 });
    await page.close();
  } finally {
    await server.stop();
  }
}

// The pictures show the viewer's sources as they are now, whatever the server has embedded.
const site = (process.env.CAIRN_VIEWER_DIR = await mkdtemp(join(tmpdir(), "cairn-viewer-")));
const browser = await launchBrowser();
try {
  await Promise.all([bundleViewer(site), mkdir(IMAGES, { recursive: true })]);
  const names = process.argv.slice(2);
  for (const picture of PICTURES) if (names.length === 0 || names.includes(picture.name)) await take(browser, picture);
} finally {
  await browser.close();
  await rm(site, { recursive: true });
}
