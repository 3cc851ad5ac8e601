import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { type Browser, chromium, type Page } from "playwright-core";

/** Starts the browser that CHROMIUM names, or else the one on the path. It draws in software, so it needs no GPU. */
export function launchBrowser(): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser"].flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error("install chromium, or set CHROMIUM to its path");
  return chromium.launch({
    executablePath,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
}

/** Waits until the canvas shows all of the mirror, and the mirror all of its region. */
export async function drawn(page: Page): Promise<void> {
  // The flag is set once a frame, so it may still be from before whatever the caller just did.
  await page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
  await page.locator('#world[aria-busy="false"]').waitFor();
}
