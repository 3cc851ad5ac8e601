// What the tests of the viewer share. Importing it starts a browser.
import { after, type TestContext } from "node:test";
import { inflateSync } from "node:zlib";

import type { BrowserContextOptions, Page } from "playwright-core";

import { drawn, launchBrowser } from "./browser.js";
import { Server } from "./server.js";

export const timeout = 180_000;
const viewport = { width: 720, height: 440 };
export const middle = { x: viewport.width / 2, y: viewport.height / 2 };
const browser = await launchBrowser();
after(() => browser.close());

/** Puts the top of a cell in the middle of the canvas. */
export const above = (x: number, y: number, z: number) =>
  `camera=${[x + 0.5, y + 12, z + 4, x + 0.5, y + 1, z + 0.5].join()}`;

export async function open(t: TestContext, scene: string, fragment: string, ...options: string[]) {
  const opened = await prepare(t, [scene, ...options]);
  await opened.page.goto(`${opened.server.page}#${fragment}`);
  return opened;
}

/** A server, and a page that is still blank. */
export async function prepare(t: TestContext, options: string[], device: BrowserContextOptions = {}) {
  const server = await Server.start(options);
  t.after(() => server.stop());
  return { server, ...(await blankPage(t, device)) };
}

export async function blankPage(
  t: TestContext,
  device: BrowserContextOptions = {},
): Promise<{ page: Page; faults: string[] }> {
  const page = await browser.newPage({ viewport, reducedMotion: "reduce", ...device });
  t.after(() => page.close());
  page.setDefaultTimeout(60_000);
  // Faults in shaders and breaches of the content security policy show only here.
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error" && !message.text().startsWith("WebSocket connection")) faults.push(message.text());
  });
  return { page, faults };
}

export async function middlePixel(page: Page): Promise<number[]> {
  await drawn(page);
  return middlePixelNow(page);
}

/** For a canvas that does not settle. */
export async function middlePixelNow(page: Page): Promise<number[]> {
  const png = await page.screenshot({ clip: { ...middle, width: 1, height: 1 } });
  const packed = [];
  for (let at = png.indexOf("IDAT"); at >= 0; at = png.indexOf("IDAT", at + 1)) {
    packed.push(png.subarray(at + 4, at + 4 + png.readUInt32BE(at - 4)));
  }
  // No PNG filter alters a first pixel, which follows the row's filter byte.
  return [...inflateSync(Buffer.concat(packed)).subarray(1, 4)];
}

export async function untilMiddleIs(page: Page, isRight: (colour: number[]) => boolean): Promise<void> {
  while (!isRight(await middlePixel(page)));
}

export const isRed = ([red, green, blue]: number[]) => red > 150 && green < 70 && blue < 70;
export const isNotRed = (colour: number[]) => !isRed(colour);

export const shows = (page: Page, selector: string, hasText: string | RegExp) =>
  page.locator(selector, { hasText }).waitFor();
export const chooseTool = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

/** Puts the pointer on the top of a cell. */
export async function pointAt(page: Page, x: number, y: number, z: number): Promise<void> {
  await page.goto(`${page.url().split("#")[0]}#${above(x, y, z)}`);
  await drawn(page);
  await page.mouse.move(middle.x, middle.y);
}

/** A toast goes by itself, perhaps before a slow test looks, so this keeps all that the page will show. */
export async function recordToasts(page: Page) {
  await page.evaluate(`{
    const toast = document.getElementById("toast");
    window.toasts = [];
    new MutationObserver(() => toast.hidden || toasts.push(toast.textContent)).observe(toast, { childList: true });
  }`);
  return {
    /** Waits for one that no earlier call has taken. */
    async next(): Promise<string> {
      for (;;) {
        const text = await page.evaluate<string | undefined>(
          "new Promise(requestAnimationFrame).then(() => toasts.shift())",
        );
        if (text) return text;
      }
    },
    rest: () => page.evaluate<string[]>("toasts"),
  };
}
