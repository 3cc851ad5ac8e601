import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

import { noticesFor } from "./notices.js";

export const WORKSPACE = fileURLToPath(new URL("..", import.meta.url));

/** Writes the viewer's files, flat, into a folder. */
export async function bundleViewer(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  const { metafile } = await build({
    absWorkingDir: WORKSPACE,
    entryPoints: [
      { in: "viewer/src/main.ts", out: "viewer" },
      { in: "viewer/src/mesh/worker.ts", out: "mesher" },
      { in: "viewer/viewer.css", out: "viewer" },
    ],
    outdir: folder,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    loader: { ".glsl": "text" },
    metafile: true,
    logLevel: "warning",
  });
  for (const file of ["index.html", "icon.svg"]) await copyFile(join(WORKSPACE, "viewer", file), join(folder, file));
  await writeFile(join(folder, "licences.txt"), await noticesFor(WORKSPACE, Object.keys(metafile.inputs)));
}
