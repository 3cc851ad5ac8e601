import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { WORKSPACE } from "../scripts/bundle.js";
import { Server } from "./server.js";

const run = promisify(execFile);

test("the packed client runs its README's example outside the tree", { timeout: 120_000 }, async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "cairn-package-"));
  t.after(() => rm(folder, { recursive: true }));
  await run("npm", ["pack", "--workspace", "client", "--pack-destination", folder], { cwd: WORKSPACE });
  const [archive] = await readdir(folder);

  // As npm would install it, but with no network: only what it declares can be imported.
  const installed = join(folder, "node_modules/@cairn/client");
  await mkdir(installed, { recursive: true });
  await run("tar", ["-xf", join(folder, archive), "-C", installed, "--strip-components", "1"]);
  const manifest = JSON.parse(await readFile(join(installed, "package.json"), "utf8")) as { dependencies: object };
  for (const name of Object.keys(manifest.dependencies)) {
    await mkdir(dirname(join(folder, "node_modules", name)), { recursive: true });
    await symlink(join(WORKSPACE, "node_modules", name), join(folder, "node_modules", name));
  }

  const server = await Server.start([]);
  t.after(() => server.stop());
  const example = /```js\n(.*?)```/s.exec(await readFile(join(installed, "README.md"), "utf8"))?.[1] ?? "";
  await writeFile(join(folder, "example.mjs"), example.replace("7420", String(server.gamePort)));
  const { stdout } = await run(process.execPath, ["example.mjs"], { cwd: folder });
  assert.equal(stdout, "true\n");
});
