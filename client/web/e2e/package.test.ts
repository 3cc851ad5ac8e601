import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test, type TestContext } from "node:test";
import { promisify } from "node:util";

import { build } from "esbuild";

import { WORKSPACE } from "../scripts/bundle.js";
import { launchBrowser } from "./browser.js";
import { Server } from "./server.js";

const run = promisify(execFile);
const timeout = 120_000;

/** Packs the client and installs it as npm would, but with no network: only what it declares can be imported. */
async function installIn(folder: string): Promise<string> {
  await run("npm", ["pack", "--workspace", "client", "--pack-destination", folder], { cwd: WORKSPACE });
  const [archive] = await readdir(folder);
  const installed = join(folder, "node_modules/@cairn/client");
  await mkdir(installed, { recursive: true });
  await run("tar", ["-xf", join(folder, archive), "-C", installed, "--strip-components", "1"]);
  const manifest = JSON.parse(await readFile(join(installed, "package.json"), "utf8")) as { dependencies: object };
  for (const name of Object.keys(manifest.dependencies)) {
    await mkdir(dirname(join(folder, "node_modules", name)), { recursive: true });
    await symlink(join(WORKSPACE, "node_modules", name), join(folder, "node_modules", name));
  }
  return installed;
}

const folder = await mkdtemp(join(tmpdir(), "cairn-package-"));
after(() => rm(folder, { recursive: true }));
const readme = await readFile(join(await installIn(folder), "README.md"), "utf8");
const [imports, ...paragraphs] = (/```js\n(.*?)```/s.exec(readme)?.[1] ?? "").split("\n\n");
const steps = paragraphs.join("\n");

async function serve(t: TestContext): Promise<Server> {
  const server = await Server.start([]);
  t.after(() => server.stop());
  return server;
}

async function outputOf(t: TestContext, file: string, code: string, ...flags: string[]): Promise<string> {
  await writeFile(join(folder, file), code.replace("7420", String((await serve(t)).gamePort)));
  return (await run(process.execPath, [...flags, file], { cwd: folder })).stdout;
}

test("the packed client runs its README's example outside the tree", { timeout }, async (t) => {
  assert.equal(await outputOf(t, "example.mjs", `${imports}\n${steps}`), "true\n");
});

test("the example runs with require, even where that cannot load an ES module", { timeout }, async (t) => {
  const requires = imports.replace(/import (.*) from (.*);/g, "const $1 = require($2);");
  const asInNode18 = ["--no-experimental-require-module"].filter((flag) =>
    process.allowedNodeEnvironmentFlags.has(flag),
  );
  assert.equal(await outputOf(t, "example.cjs", `${requires}\n(async () => {${steps}})();`, ...asInNode18), "true\n");
});

test("the example runs in a browser, from a bundle that is one plain script", { timeout }, async (t) => {
  const server = await serve(t);
  const inBrowser = steps.replace(/tcp\(.*?\)/, 'webSocket("ws://" + location.host + "/ws")');
  const { outputFiles } = await build({
    stdin: {
      contents: `import { Client, webSocket } from "@cairn/client"; export async function run() {${inBrowser}}`,
      resolveDir: folder,
    },
    define: { "process.env.CAIRN_TOKEN": '""' },
    bundle: true,
    format: "iife",
    globalName: "example",
    write: false,
  });
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await browser.newPage();
  // Any page of the server's may open its WebSocket.
  await page.goto(`${server.page}licences.txt`);
  const printed = page.waitForEvent("console", { predicate: (message) => message.type() === "log", timeout });
  await page.evaluate(`${outputFiles[0].text}; example.run()`);
  assert.equal((await printed).text(), "true");
});
